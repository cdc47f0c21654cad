import react from "@vitejs/plugin-react";
import { defineConfig } from "vite";

const server = `http://127.0.0.1:${process.env.PORT ?? "5000"}`;

export default defineConfig({
  plugins: [react()],
  // The licences of what is bundled go along with it.
  build: { license: { fileName: "licences.txt" } },
  server: {
    port: 3000,
    strictPort: true,
    proxy: { "/api": server, "/socket.io": { target: server, ws: true } },
  },
});
