export default {
  // Relative addresses, so that the site works from any folder of any server.
  base: "./",
  build: { target: "es2022", chunkSizeWarningLimit: 900, modulePreload: false },
};
