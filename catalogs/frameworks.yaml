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
