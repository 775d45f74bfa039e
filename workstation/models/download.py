"""Downloads one model from Hugging Face. `setup` runs this as a process of its own, which Ctrl-C ends at once."""

import os
import sys

_SETTINGS = ["*.json", "*.txt", "*.model", "*.jinja", "README.md", "LICENSE*", "NOTICE*"]
_OTHER_FORMATS = ["onnx/*", "openvino/*", "coreml/*", "runs/*", "original/*"]


def download(name: str, target: str) -> None:
    from huggingface_hub import snapshot_download

    # Older models have only the pickled format, which torch loads without running any code in it.
    for weights in ("*.safetensors", "*pytorch_model*.bin"):
        snapshot_download(name, local_dir=target, allow_patterns=[*_SETTINGS, weights], ignore_patterns=_OTHER_FORMATS)
        if any(file.endswith((".safetensors", ".bin")) for file in os.listdir(target)):
            return
    raise FileNotFoundError("it has no weights in safetensors or PyTorch form")


def main() -> None:
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    os.environ["HF_HUB_DISABLE_PROGRESS_BARS"] = "1"
    try:
        download(sys.argv[1], sys.argv[2])
    except Exception as error:  # noqa: BLE001 - the Hub's client has no common error type; `setup` reports this line
        print(next(iter(str(error.__cause__ or error).strip().splitlines()), type(error).__name__))
        sys.exit(1)


if __name__ == "__main__":
    main()
