"""The far machine, in the terms that pip and package metadata use."""

from dataclasses import dataclass

from workstation.core.errors import UsageError
from workstation.models.bundle.install import OLDEST_SYSTEM, this_platform, this_python

PYTHONS = ("3.11", "3.12", "3.13")
# For each: sys.platform, platform.system() and platform.machine(). torch has no wheels for any other.
PLATFORMS = {
    "linux-x86_64": ("linux", "Linux", "x86_64"),
    "linux-arm64": ("linux", "Linux", "aarch64"),
    "macos-arm64": ("darwin", "Darwin", "arm64"),
    "windows-x86_64": ("win32", "Windows", "AMD64"),
}
_ALSO_CALLED = {"linux-aarch64": "linux-arm64", "windows-amd64": "windows-x86_64", "win-amd64": "windows-x86_64"}
_FIRST_MANYLINUX = 5


@dataclass(frozen=True, slots=True)
class Target:
    platform: str
    python: str

    @property
    def system(self) -> str:
        return self.platform.partition("-")[0]

    def pip_options(self) -> list[str]:
        machine = PLATFORMS[self.platform][2]
        if self.system == "linux":
            major, newest = OLDEST_SYSTEM["linux"]
            # pip works out the older tags of macOS by itself, and those of Linux only from 2014 down.
            names = [f"manylinux_{major}_{minor}" for minor in range(newest, _FIRST_MANYLINUX - 1, -1)]
            tags = [f"{name}_{machine}" for name in (*names, "manylinux2014")]
        elif self.system == "macos":
            tags = ["macosx_{}_{}_{}".format(*OLDEST_SYSTEM["macos"], machine)]
        else:
            tags = ["win_amd64"]
        return ["--implementation=cp", f"--python-version={self.python}", *(f"--platform={tag}" for tag in tags)]

    def markers(self) -> dict[str, str]:
        sys_platform, system, machine = PLATFORMS[self.platform]
        return {
            "os_name": "nt" if self.system == "windows" else "posix",
            "sys_platform": sys_platform,
            "platform_system": system,
            "platform_machine": machine,
            "platform_python_implementation": "CPython",
            "implementation_name": "cpython",
            "implementation_version": f"{self.python}.0",
            "python_version": self.python,
            "python_full_version": f"{self.python}.0",
        }


def make_target(platform: str | None = None, python: str | None = None) -> Target:
    """What is not named is as on this machine."""
    platform = (platform or this_platform()).lower()
    platform = _ALSO_CALLED.get(platform, platform)
    python = ".".join((python or this_python()).split(".")[:2])
    if platform not in PLATFORMS:
        raise UsageError(f'There are no packages for "{platform}".', f"--platform takes: {', '.join(PLATFORMS)}.")
    if python not in PYTHONS:
        raise UsageError(f"The workstation does not run on Python {python}.", f"--python takes: {', '.join(PYTHONS)}.")
    return Target(platform, python)
