"""Fetches the models that the tests use: `./run test` calls this first.

The language model is pulled from Ollama's library. A build machine often reaches only a mirror of Hugging Face, so
there the same model is made from its publisher's weights, which takes a few minutes and 12 GB of temporary disk.
"""

import dataclasses
import json
import os
import tempfile
from pathlib import Path

from workstation.api.models import Models
from workstation.core.errors import ModelMissing
from workstation.core.progress import ignore_progress
from workstation.core.settings.load import Settings
from workstation.core.settings.models import ModelSettings
from workstation.models.fetch import download
from workstation.models.ollama_install import install_model

PROFILE = "cpu"
WEIGHTS = "ibm-granite/granite-3.3-2b-instruct"
END = "<|end_of_text|>"
TURN = "<|start_of_role|>{}<|end_of_role|>"
TEMPLATE = "{{- range .Messages }}" + TURN.format("{{ .Role }}") + "{{ .Content }}" + END + "\n{{ end }}"

# GGUF's name for each whole number and each factor, and that of config.json.
SIZES = {
    "block_count": "num_hidden_layers",
    "context_length": "max_position_embeddings",
    "embedding_length": "hidden_size",
    "feed_forward_length": "intermediate_size",
    "attention.head_count": "num_attention_heads",
    "attention.head_count_kv": "num_key_value_heads",
    "vocab_size": "vocab_size",
}
FACTORS = {
    "attention.layer_norm_rms_epsilon": "rms_norm_eps",
    "attention.scale": "attention_multiplier",
    "embedding_scale": "embedding_multiplier",
    "residual_scale": "residual_multiplier",
    "logit_scale": "logits_scaling",
    "rope.freq_base": "rope_theta",
}


def write_gguf(folder, target):
    """Ollama runs Granite, but cannot import it from safetensors."""
    import gguf
    import torch
    from safetensors.torch import load_file

    config = json.loads((folder / "config.json").read_bytes())
    width = config["hidden_size"] // config["num_attention_heads"]
    out = gguf.GGUFWriter(target, "granite")
    out.add_file_type(gguf.LlamaFileType.MOSTLY_F16)
    out.add_rope_dimension_count(width)
    for key, source in SIZES.items():
        out.add_uint32(f"granite.{key}", config[source])
    for key, source in FACTORS.items():
        out.add_float32(f"granite.{key}", config[source])
    _add_vocabulary(out, folder)
    # Transformers pairs row n of a head with row n + width / 2, and GGUF with the next row.
    paired = torch.arange(width).reshape(2, -1).T.flatten()
    renamed = gguf.TensorNameMap(gguf.MODEL_ARCH.GRANITE, config["num_hidden_layers"])
    for shard in sorted(folder.glob("*.safetensors")):
        for name, values in load_file(shard).items():
            if ".q_proj." in name or ".k_proj." in name:
                values = torch.cat([head[paired] for head in values.split(width)])
            kind = torch.float16 if values.dim() > 1 else torch.float32
            out.add_tensor(renamed.get_name(name, [".weight"]), values.to(kind).numpy())
    out.write_header_to_file()
    out.write_kv_data_to_file()
    out.write_tensors_to_file()
    out.close()


def _add_vocabulary(out, folder):
    import gguf
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    numbers, marks = range(tokenizer.get_vocab_size()), tokenizer.get_added_tokens_decoder()
    out.add_tokenizer_model("gpt2")
    out.add_tokenizer_pre("refact")
    out.add_token_list([tokenizer.id_to_token(n) for n in numbers])
    out.add_token_types([int(gguf.TokenType.CONTROL if n in marks else gguf.TokenType.NORMAL) for n in numbers])
    gguf.SpecialVocab(folder, load_merges=True).add_to_gguf(out, quiet=True)


def build(models):
    with tempfile.TemporaryDirectory() as scratch:
        weights, file = Path(scratch, "weights"), Path(scratch, "model.gguf")
        download(WEIGHTS, weights, 0, ignore_progress)
        write_gguf(weights, file)
        recipe = {"template": TEMPLATE + TURN.format("assistant"), "stop": (END,), "quantize": "q4_K_M"}
        spec = dataclasses.replace(models.chosen(), source=str(file), **recipe)
        install_model(models.ollama.connect(), spec, models.folder, ignore_progress)


def main():
    with tempfile.TemporaryDirectory() as home:
        models = Models(settings(), Path(home))
        try:
            print(f"The tests use {models.chosen().name}. If Ollama lacks it, it is fetched now, once.")
            if note := models.setup().note:
                print(note)
        except ModelMissing as error:
            print(f"{error.message} Making it from {WEIGHTS} instead.", flush=True)
            build(models)
        finally:
            models.close()


def settings():
    """Where the models and Ollama are is the tester's choice. Nothing else is."""
    folder, host = (os.environ.get(name) or None for name in ("WORKSTATION_MODELS", "OLLAMA_HOST"))
    return Settings(models=ModelSettings(profile=PROFILE, folder=folder, ollama_host=host))


if __name__ == "__main__":
    main()
