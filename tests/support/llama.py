"""llama.cpp's server on loopback, with a small model from the Hugging Face hub."""

import json
import shutil
import subprocess
import tempfile
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx
import numpy as np

from tests.support.servers import Missing, free_port, wait_until

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
FILES = ["config.json", "tokenizer.json", "tokenizer_config.json", "model.safetensors"]


@contextmanager
def llama_server(key):
    """Gives its address."""
    if not shutil.which("llama-server"):
        raise Missing("llama-server is not on the PATH.")
    from huggingface_hub import snapshot_download

    port = free_port()
    with tempfile.TemporaryDirectory() as folder:
        _convert(Path(snapshot_download(MODEL, allow_patterns=FILES)), file := f"{folder}/m.gguf")
        command = ["llama-server", "--model", file, "--host", "127.0.0.1", "--port", str(port)]
        command += ["--api-key", key, "--threads", "1", "--parallel", "1", "--ctx-size", "1024"]
        with subprocess.Popen([*command, "--no-warmup"]) as server:

            def ready():
                assert server.poll() is None
                with suppress(httpx.TransportError):
                    return httpx.get(f"http://127.0.0.1:{port}/health", trust_env=False).is_success

            try:
                wait_until(ready, what="llama-server")
                yield f"http://127.0.0.1:{port}/v1"
            finally:
                server.kill()


def _convert(folder, file):
    """Its publisher has the weights as safetensors, and the server reads only GGUF."""
    import gguf
    from safetensors import deserialize

    config, tokenizer = (json.loads((folder / name).read_bytes()) for name in FILES[:2])
    writer = gguf.GGUFWriter(file, "llama")
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])

    tokens = sorted(vocabulary := tokenizer["model"]["vocab"], key=vocabulary.get)
    special = {token["content"] for token in tokenizer["added_tokens"]}
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    kinds = gguf.TokenType
    writer.add_token_types([kinds.CONTROL if t in special else kinds.NORMAL for t in tokens])
    gguf.SpecialVocab(folder, load_merges=True).add_to_gguf(writer)

    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    head = config["hidden_size"] // config["num_attention_heads"]
    for name, tensor in deserialize((folder / FILES[3]).read_bytes()):
        weights, kind = np.frombuffer(tensor["data"], np.uint16), gguf.GGMLQuantizationType.BF16
        if "q_proj" in name or "k_proj" in name:  # Its rotation pairs neighbours, and not halves.
            weights = weights.reshape(-1, 2, head // 2, config["hidden_size"]).swapaxes(1, 2)
        if "norm" in name:  # Only matrices can stay at half precision.
            weights, kind = (weights.astype(np.uint32) << 16).view(np.float32), None
        own = names.get_name(name, try_suffixes=[".weight"])
        writer.add_tensor(own, weights.reshape(tensor["shape"]), raw_dtype=kind)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
