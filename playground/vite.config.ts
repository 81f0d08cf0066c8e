import { defineConfig } from "vite";

export default defineConfig({
  // Every address is relative, so that the page works from any folder of any host.
  base: "./",
  worker: { format: "es" },
  // The examples are the crate's.
  server: { fs: { allow: [".", "../prolog"] } },
});
