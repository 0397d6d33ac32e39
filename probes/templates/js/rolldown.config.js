// The host supplies these modules, so the bundler must not look for them.
export default { external: [/^codegenie:/] };
