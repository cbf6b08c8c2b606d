"""Where a model runs."""

import torch

from textedit_gym.errors import InputError


def find_device(name: str) -> torch.device:
    """`auto` is the machine's accelerator if it has one, and else its CPU."""
    accelerator = torch.accelerator.current_accelerator(check_available=True)
    if name == "auto":
        return accelerator or torch.device("cpu")
    names = ["cpu"]
    if accelerator is not None:
        numbered = (f"{accelerator.type}:{i}" for i in range(torch.accelerator.device_count()))
        names += [accelerator.type, *numbered]
    if name not in names:
        raise InputError(f"there is no device {name!r} here; choose auto, {', '.join(names)}")
    return torch.device(name)


def mixed_precision(device: torch.device, wanted: bool) -> torch.autocast:
    """Multiply in bfloat16, if the device has instructions for it. Without, it would be slower."""
    if device.type == "cpu":
        able = bool(torch.cpu.get_capabilities().get("avx512_bf16"))
    else:
        able = device.type == "cuda" and torch.cuda.is_bf16_supported(including_emulation=False)
    return torch.autocast(device.type, torch.bfloat16, enabled=wanted and able)
