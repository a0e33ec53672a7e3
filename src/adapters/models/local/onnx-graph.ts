import protobuf from "protobufjs";

/** The fields of ONNX's file format that are written here, under the numbers that its specification gives them. */
const SCHEMA = `
  syntax = "proto2";
  message Model { optional int64 irVersion = 1; optional Graph graph = 7; repeated Opset opsets = 8; }
  message Opset { optional string domain = 1; optional int64 version = 2; }
  message Graph {
    repeated Node nodes = 1; optional string name = 2; repeated Tensor constants = 5;
    repeated Value inputs = 11; repeated Value outputs = 12;
  }
  message Node {
    repeated string inputs = 1; repeated string outputs = 2; optional string operator = 4;
    repeated Attribute attributes = 5; optional string domain = 7;
  }
  message Attribute { optional string name = 1; optional float float = 2; optional int64 int = 3; optional int32 type = 20; }
  message Tensor { repeated int64 shape = 1; optional int32 type = 2; optional string name = 8; optional bytes data = 9; }
  message Value { optional string name = 1; optional Type type = 2; }
  message Type { optional TensorType tensor = 1; }
  message TensorType { optional int32 element = 1; }
`;

const ELEMENT = { float32: 1, uint8: 2, int8: 3, int32: 6, int64: 7 } as const;
const ATTRIBUTE = { float: 1, int: 2 } as const;
/** ONNX Runtime's own operators, each of which does the work of many standard ones. */
const FUSED = "com.microsoft";

type Element = keyof typeof ELEMENT;
type Attributes = Record<string, number>;

/** Builds an ONNX model. Each method returns the name of the value that it makes, for later ones to take. */
export class OnnxGraph {
  readonly #inputs: object[] = [];
  readonly #constants: object[] = [];
  readonly #nodes: object[] = [];

  input(name: string, element: Element): string {
    this.#inputs.push({ name, type: { tensor: { element: ELEMENT[element] } } });
    return name;
  }

  constant(element: Element, shape: number[], values: ArrayBufferView): string {
    const name = `constant${this.#constants.length}`;
    const data = Buffer.from(values.buffer, values.byteOffset, values.byteLength);
    this.#constants.push({ name, shape, type: ELEMENT[element], data });
    return name;
  }

  standard(operator: string, inputs: string[], attributes: Attributes = {}): string {
    return this.#node("", operator, inputs, attributes);
  }

  fused(operator: string, inputs: string[], attributes: Attributes = {}): string {
    return this.#node(FUSED, operator, inputs, attributes);
  }

  /** The bytes of a model with one output of floats. */
  encode(output: string): Uint8Array {
    const graph = {
      name: "eventmem",
      nodes: this.#nodes,
      constants: this.#constants,
      inputs: this.#inputs,
      outputs: [{ name: output, type: { tensor: { element: ELEMENT.float32 } } }],
    };
    const opsets = [
      { domain: "", version: 18 },
      { domain: FUSED, version: 1 },
    ];
    return protobuf.parse(SCHEMA).root.lookupType("Model").encode({ irVersion: 8, opsets, graph }).finish();
  }

  #node(domain: string, operator: string, inputs: string[], values: Attributes): string {
    const output = `value${this.#nodes.length}`;
    const attributes = Object.entries(values).map(([name, value]) => {
      const kind = Number.isInteger(value) ? "int" : "float";
      return { name, type: ATTRIBUTE[kind], [kind]: value };
    });
    this.#nodes.push({ domain, operator, inputs, outputs: [output], attributes });
    return output;
  }
}
