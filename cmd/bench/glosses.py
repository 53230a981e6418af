"""Embeds WordNet's definitions for the filter contest, and writes them to the file named."""

import os
import sys
from pathlib import Path

import numpy as np
import onnxruntime
from huggingface_hub import hf_hub_download
from numpy.typing import NDArray
from tokenizers import Tokenizer

WORDNET = Path(os.environ.get("WORDNET_DIR", "/usr/share/wordnet"))
MODEL = "Xenova/all-MiniLM-L6-v2"
COUNT = 101_000  # the rows, and then the queries
DIMENSIONS = 384
BATCH = 64


def definitions() -> list[str]:
    """Returns a sample of the distinct definitions, shuffled."""
    distinct = set()
    for part in ("noun", "verb", "adj", "adv"):
        for line in (WORDNET / f"data.{part}").read_text("latin-1").splitlines():
            if not line.startswith(" "):
                distinct.add(line.partition("|")[2].partition('"')[0].strip(" ;").lower())
    texts = sorted(distinct)
    return [texts[i] for i in np.random.default_rng(1).permutation(len(texts))[:COUNT]]


def embed(texts: list[str]) -> NDArray[np.float32]:
    tokenizer = Tokenizer.from_file(hf_hub_download(MODEL, "tokenizer.json"))
    tokenizer.no_padding()
    options = onnxruntime.SessionOptions()
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    # The model's int8 weights run about twice as fast as its floats.
    model = onnxruntime.InferenceSession(
        hf_hub_download(MODEL, "onnx/model_quantized.onnx"), options
    )
    tokens = [tokenizer.encode(text).ids for text in texts]
    lengths = np.array([len(ids) for ids in tokens])
    vectors = np.empty((len(texts), DIMENSIONS), np.float32)
    # Texts of one length need no padding.
    for length in np.unique(lengths):
        rows = np.flatnonzero(lengths == length)
        for first in range(0, len(rows), BATCH):
            batch = rows[first : first + BATCH]
            ids = np.array([tokens[row] for row in batch], np.int64)
            inputs = {
                "input_ids": ids,
                "attention_mask": np.ones_like(ids),
                "token_type_ids": np.zeros_like(ids),
            }
            vectors[batch] = model.run(None, inputs)[0].mean(axis=1)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    return vectors


if __name__ == "__main__":
    embed(definitions()).tofile(sys.argv[1])
