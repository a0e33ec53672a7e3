export interface ModelFile {
  name: string;
  bytes: number;
  sha256: string;
}

/** A BERT model on the Hugging Face Hub, pinned so that every user gets the same numbers from it. */
export interface LocalModel {
  repository: string;
  revision: string;
  /** "embedding" gives the mean of the token states. "score" gives the classifier's one logit. */
  head: "embedding" | "score";
  attentionHeads: number;
  /** The length that it was trained on. Longer input is cut. */
  maxTokens: number;
  weights: ModelFile;
  tokenizer: ModelFile;
}

export const EMBEDDING_DIMENSIONS = 384;

export const EMBEDDING_MODEL: LocalModel = {
  repository: "sentence-transformers/all-MiniLM-L6-v2",
  revision: "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
  head: "embedding",
  attentionHeads: 12,
  maxTokens: 256,
  weights: {
    name: "model.safetensors",
    bytes: 90_868_376,
    sha256: "53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db",
  },
  tokenizer: {
    name: "tokenizer.json",
    bytes: 466_247,
    sha256: "be50c3628f2bf5bb5e3a7f17b1f74611b2561a3a27eeab05e5aa30f411572037",
  },
};

export const RERANKING_MODEL: LocalModel = {
  repository: "cross-encoder/ms-marco-MiniLM-L6-v2",
  revision: "233902d25c440f23af6f7d6e94d2946bac0bee0a",
  head: "score",
  attentionHeads: 12,
  maxTokens: 512,
  weights: {
    name: "model.safetensors",
    bytes: 90_870_598,
    sha256: "821d1aa69520101d6e0737f78a042ae25b19e5cb9160701909d10434f4aeb0ae",
  },
  tokenizer: {
    name: "tokenizer.json",
    bytes: 711_396,
    sha256: "d241a60d5e8f04cc1b2b3e9ef7a4921b27bf526d9f6050ab90f9267a1f9e5c66",
  },
};
