/** Aborts on the first SIGINT or SIGTERM, and keeps the process alive until then. A second signal kills it as usual. */
export function stopSignal(): AbortSignal {
  const controller = new AbortController();
  const keepAlive = setInterval(() => undefined, 2 ** 30);
  const stop = (): void => {
    clearInterval(keepAlive);
    process.off("SIGINT", stop).off("SIGTERM", stop);
    controller.abort();
  };
  process.on("SIGINT", stop).on("SIGTERM", stop);
  return controller.signal;
}
