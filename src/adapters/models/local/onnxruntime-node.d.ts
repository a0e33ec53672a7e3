/**
 * 1.17.0 is the last release with no install script: later ones fetch CUDA from outside the registry, and fail the
 * whole install where they cannot. It was published without its types, which are those of onnxruntime-common.
 */
declare module "onnxruntime-node" {
  export * from "onnxruntime-common";
}
