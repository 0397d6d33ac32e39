# Frameworks, by the packages that show one is in use.
catalog_version: 1
entries:
  - {name: nestjs, packages: ["@nestjs/core"]}
  - {name: express, packages: [express]}
  - {name: fastify, packages: [fastify]}
  - {name: next, packages: [next]}
  - {name: koa, packages: [koa]}
  - {name: hapi, packages: ["@hapi/hapi", hapi]}
  - {name: hono, packages: [hono]}
  - {name: elysia, packages: [elysia]}
  - {name: adonisjs, packages: ["@adonisjs/core"]}
  - {name: restify, packages: [restify]}
  - {name: react, packages: [react]}
  - {name: react_native, packages: [react-native]}
  - {name: preact, packages: [preact]}
  - {name: vue, packages: [vue]}
  - {name: nuxt, packages: [nuxt]}
  - {name: angular, packages: ["@angular/core"]}
  - {name: angularjs, packages: [angular]}
  - {name: svelte, packages: [svelte]}
  - {name: sveltekit, packages: ["@sveltejs/kit"]}
  - {name: solid, packages: [solid-js]}
  - {name: qwik, packages: ["@builder.io/qwik"]}
  - {name: lit, packages: [lit]}
  - {name: ember, packages: [ember-source]}
  - {name: astro, packages: [astro]}
  - {name: remix, packages: ["@remix-run/react"]}
  - {name: gatsby, packages: [gatsby]}
  - {name: electron, packages: [electron]}

  - {name: actix_web, ecosystem: cargo, packages: [actix-web]}
  - {name: axum, ecosystem: cargo, packages: [axum]}
  - {name: rocket, ecosystem: cargo, packages: [rocket]}
  - {name: warp, ecosystem: cargo, packages: [warp]}
  - {name: tauri, ecosystem: cargo, packages: [tauri]}
  - {name: leptos, ecosystem: cargo, packages: [leptos]}
  - {name: bevy, ecosystem: cargo, packages: [bevy]}

  - {name: laravel, ecosystem: composer, packages: [laravel/framework, laravel/lumen-framework]}
  - {name: symfony, ecosystem: composer, packages: [symfony/framework-bundle, symfony/symfony]}
  - {name: slim, ecosystem: composer, packages: [slim/slim]}
  - {name: cakephp, ecosystem: composer, packages: [cakephp/cakephp]}
  - {name: yii, ecosystem: composer, packages: [yiisoft/yii2]}
  - {name: codeigniter, ecosystem: composer, packages: [codeigniter4/framework]}
  - {name: drupal, ecosystem: composer, packages: [drupal/core, drupal/core-recommended]}

  - {name: rails, ecosystem: gem, packages: [rails, railties]}
  - {name: sinatra, ecosystem: gem, packages: [sinatra]}
  - {name: hanami, ecosystem: gem, packages: [hanami]}
  - {name: grape, ecosystem: gem, packages: [grape]}
  - {name: jekyll, ecosystem: gem, packages: [jekyll]}

  - {name: gin, ecosystem: golang, packages: [github.com/gin-gonic/gin]}
  - {name: echo, ecosystem: golang, packages: [github.com/labstack/echo, github.com/labstack/echo/v4, github.com/labstack/echo/v5]}
  - {name: fiber, ecosystem: golang, packages: [github.com/gofiber/fiber/v2, github.com/gofiber/fiber/v3]}
  - {name: chi, ecosystem: golang, packages: [github.com/go-chi/chi, github.com/go-chi/chi/v5]}

  - {name: spring, ecosystem: maven, packages: [org.springframework, org.springframework.boot, org.springframework.cloud]}
  - {name: quarkus, ecosystem: maven, packages: [io.quarkus, io.quarkus.platform]}
  - {name: micronaut, ecosystem: maven, packages: [io.micronaut, io.micronaut.application, io.micronaut.platform]}
  - {name: ktor, ecosystem: maven, packages: [io.ktor, io.ktor.plugin]}
  - {name: dropwizard, ecosystem: maven, packages: [io.dropwizard]}
  - {name: vertx, ecosystem: maven, packages: [io.vertx]}
  - {name: android, ecosystem: maven, packages: [com.android.application, com.android.library, com.android.tools.build]}

  - {name: aspnet, ecosystem: nuget, packages: [Microsoft.NET.Sdk.Web, Microsoft.AspNetCore.App, Microsoft.AspNet.Mvc]}
  - {name: blazor, ecosystem: nuget, packages: [Microsoft.NET.Sdk.BlazorWebAssembly, Microsoft.AspNetCore.Components.WebAssembly]}
  - {name: maui, ecosystem: nuget, packages: [Microsoft.Maui.Controls]}
  - {name: avalonia, ecosystem: nuget, packages: [Avalonia]}

  - {name: django, ecosystem: pypi, packages: [django]}
  - {name: flask, ecosystem: pypi, packages: [flask]}
  - {name: fastapi, ecosystem: pypi, packages: [fastapi]}
  - {name: tornado, ecosystem: pypi, packages: [tornado]}
  - {name: pyramid, ecosystem: pypi, packages: [pyramid]}
  - {name: sanic, ecosystem: pypi, packages: [sanic]}
  - {name: litestar, ecosystem: pypi, packages: [litestar]}
  - {name: streamlit, ecosystem: pypi, packages: [streamlit]}
