import { defineConfig } from "vite";

export default defineConfig({
  // Every address is relative, so that the page works from any folder of any host.
  base: "./",
  worker: { format: "es" },
  // The page's security policy allows no `data:` address.
  build: { assetsInlineLimit: 0, chunkSizeWarningLimit: 600 },
  // The examples are the crate's.
  server: { fs: { allow: [".", "../prolog"] } },
});
