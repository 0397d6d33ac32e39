# Hosting platforms and deployment tools, by the name of a file in any folder.
catalog_version: 1
entries:
  - {name: amplify, file_names: [amplify.yml]}
  - {name: aws_cdk, file_names: [cdk.json]}
  - {name: aws_sam, file_names: [samconfig.toml, samconfig.yaml]}
  - {name: cloudflare, file_names: [wrangler.toml, wrangler.json, wrangler.jsonc]}
  - {name: firebase, file_names: [firebase.json]}
  - {name: fly, file_names: [fly.toml]}
  - {name: helmfile, file_names: [helmfile.yaml]}
  - {name: heroku, file_names: [Procfile, heroku.yml]}
  - {name: netlify, file_names: [netlify.toml]}
  - {name: pulumi, file_names: [Pulumi.yaml]}
  - {name: railway, file_names: [railway.json, railway.toml]}
  - {name: render, file_names: [render.yaml]}
  - {name: serverless, file_names: [serverless.yml, serverless.yaml]}
  - {name: skaffold, file_names: [skaffold.yaml, skaffold.yml]}
  - {name: sst, file_names: [sst.config.ts]}
  - {name: tilt, file_names: [Tiltfile]}
  - {name: vercel, file_names: [vercel.json, now.json]}
