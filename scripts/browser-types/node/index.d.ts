// Intentionally empty. Under tsconfig.browser.json, a library's reference to Node's types resolves to this file,
// so that browser code gets neither Node's globals nor the newer built-ins that those types declare.
