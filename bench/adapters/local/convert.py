"""Turn a SmolLM2 or SmolLM3 checkpoint (safetensors) into a GGUF file, without torch.

Run as a child process, so that the memory it takes is returned before the server starts.
"""

import json
import sys
from pathlib import Path
from typing import Any

import gguf
import ml_dtypes  # noqa: F401  (teaches numpy bfloat16, which the checkpoints use)
import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open

# The embedding matrix also picks each output token, so it always keeps its precision.
_EMBEDDINGS = gguf.GGMLQuantizationType.Q8_0

# By `model_type`. Only "llama-bpe" takes a word that is in the vocabulary whole, as SmolLM3 does.
_PRE_TOKENIZERS = {"llama": "smollm", "smollm3": "llama-bpe"}


def convert(checkpoint: Path, target: Path, quantization: str) -> None:
    config = _read(checkpoint / "config.json")
    writer = gguf.GGUFWriter(target, config["model_type"])
    block_kind = gguf.GGMLQuantizationType[quantization]
    writer.add_file_type(gguf.LlamaFileType[f"MOSTLY_{quantization}"])
    _describe_network(writer, config)
    _describe_tokenizer(writer, checkpoint, config)
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    for shard in sorted(checkpoint.glob("*.safetensors")):
        # Opened anew for each tensor: one long-lived mapping would keep the whole file resident.
        for name in _open(shard).keys():  # noqa: SIM118
            weights = _open(shard).get_tensor(name).astype(np.float32)
            if name.endswith("q_proj.weight"):
                weights = _interleave_rotary_halves(weights, config["num_attention_heads"])
            elif name.endswith("k_proj.weight"):
                weights = _interleave_rotary_halves(weights, config["num_key_value_heads"])
            gguf_name = names.get_name(name, try_suffixes=(".weight",)) or name
            if weights.ndim == 1:
                writer.add_tensor(gguf_name, weights)
            else:
                kind = block_kind if gguf_name.startswith("blk.") else _EMBEDDINGS
                writer.add_tensor(gguf_name, gguf.quantize(weights, kind), raw_dtype=kind)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def _open(shard: Path) -> Any:
    return safe_open(shard, "numpy")


def _read(path: Path) -> Any:
    return json.loads(path.read_bytes())


def _describe_network(writer: gguf.GGUFWriter, config: dict[str, Any]) -> None:
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(float(config["rope_theta"]))
    writer.add_rope_dimension_count(config["hidden_size"] // config["num_attention_heads"])
    writer.add_vocab_size(config["vocab_size"])


def _describe_tokenizer(writer: gguf.GGUFWriter, checkpoint: Path, config: dict[str, Any]) -> None:
    tokenizer = _read(checkpoint / "tokenizer.json")
    added = {token["content"]: token for token in tokenizer["added_tokens"]}
    vocabulary = tokenizer["model"]["vocab"] | {text: token["id"] for text, token in added.items()}
    tokens = sorted(vocabulary, key=vocabulary.get)
    kinds = {
        text: gguf.TokenType.CONTROL if token["special"] else gguf.TokenType.USER_DEFINED
        for text, token in added.items()
    }
    merges = tokenizer["model"]["merges"]
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre(_PRE_TOKENIZERS[config["model_type"]])
    writer.add_token_list(tokens)
    writer.add_token_types([kinds.get(token, gguf.TokenType.NORMAL) for token in tokens])
    writer.add_token_merges([pair if isinstance(pair, str) else " ".join(pair) for pair in merges])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)
    # SmolLM3's template is a file of its own. bench renders it, and the server never sees it.
    if template := _read(checkpoint / "tokenizer_config.json").get("chat_template"):
        writer.add_chat_template(template)


def _interleave_rotary_halves(weights: NDArray[np.float32], heads: int) -> NDArray[np.float32]:
    """Checkpoints keep each head's rotary pairs in two halves; llama.cpp wants them adjacent."""
    rows, columns = weights.shape
    halves = weights.reshape(heads, 2, rows // heads // 2, columns)
    return halves.swapaxes(1, 2).reshape(rows, columns)


if __name__ == "__main__":
    convert(Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3])
