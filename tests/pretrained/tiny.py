"""A BERT of random weights, small enough to write for each test."""

import json
import re
import string

import numpy as np
import safetensors.numpy
from tokenizers.implementations import BertWordPieceTokenizer

from rasa_joint_slu.features.encoder_bert import split_bert

WIDTH = 32
CONFIG = {"model_type": "bert", "num_hidden_layers": 1, "num_attention_heads": 2}
PIECES = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", ":", *string.ascii_lowercase]
PIECES += [f"##{letter}" for letter in string.ascii_lowercase]


def weights(seed=0):
    shapes = {
        f"embeddings.{table}_embeddings.weight": (rows, WIDTH)
        for table, rows in {"word": len(PIECES), "position": 128, "token_type": 2}.items()
    }
    layer = "encoder.layer.0"
    dense = [f"attention.self.{part}" for part in ("query", "key", "value")]
    for name in (*dense, "attention.output.dense", "intermediate.dense", "output.dense"):
        shapes |= {f"{layer}.{name}.weight": (WIDTH, WIDTH), f"{layer}.{name}.bias": WIDTH}
    for name in ("embeddings", f"{layer}.attention.output", f"{layer}.output"):
        shapes |= {f"{name}.LayerNorm.weight": WIDTH, f"{name}.LayerNorm.bias": WIDTH}
    random = np.random.default_rng(seed)
    return {name: random.normal(0, 0.3, size).astype("f") for name, size in shapes.items()}


def graph(seed=0):
    """As its publisher would export it."""
    return split_bert(CONFIG, weights(seed), top=0)[0]


def write(folder, arrays=None, **config):
    write_json(folder / "config.json", CONFIG | config)
    safetensors.numpy.save_file(arrays or weights(), folder / "model.safetensors")
    tokenizer = BertWordPieceTokenizer({piece: at for at, piece in enumerate(PIECES)})
    tokenizer.save(str(folder / "tokenizer.json"))
    return folder


def write_json(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(content))


def encode(encoder, *texts):
    """The texts' vectors in order, with a span for each word."""
    spans = [[word.span() for word in re.finditer(r"\S+", text)] for text in texts]
    found = dict(encoder.encode(texts, spans))
    return [found[index] for index in range(len(texts))]


def rows(encoder, text="fly to oslo"):
    (vectors,) = encode(encoder, text)
    return np.vstack([vectors.tokens, vectors.sentence])
