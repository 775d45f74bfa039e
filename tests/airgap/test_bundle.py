"""The archive, its installer and the choice of wheels, with packages of a few lines. test_crossing.py has real ones."""

import hashlib
import os
import subprocess
import sys
import tarfile
import zipfile

import pytest
import zstandard
from packaging.requirements import Requirement

from workstation.api import Workstation
from workstation.api.bundle import install_bundle, make_bundle
from workstation.core.errors import UsageError, WorkstationError
from workstation.core.progress import ignore_progress
from workstation.models.bundle import contents, install
from workstation.models.bundle.archive import write_archive
from workstation.models.bundle.target import make_target
from workstation.models.bundle.wheels import gather, repack
from workstation.models.profiles import load_profile

ELF_X86_64 = b"\x7fELF" + bytes(14) + b"\x3e\x00"
FIND_HOME = "import os\ndef find_home(): return os.environ['WORKSTATION_HOME']"


def wheel(folder, name, version="1", *, tag="py3-none-any", metadata="", files=()):
    info = f"{name}-{version}.dist-info"
    files = {
        f"{info}/METADATA": f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n{metadata}",
        f"{info}/WHEEL": f"Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: {tag}\n",
        f"{info}/RECORD": "",
        **dict(files),
    }
    folder.mkdir(exist_ok=True)
    with zipfile.ZipFile(path := folder / f"{name}-{version}-{tag}.whl", "w") as archive:
        for inner, text in files.items():
            archive.writestr(inner, text)
    return path


def small_bundle(folder, version="1", *, status=0, extra=(), **facts):
    """Its `workstation` prints its version, and ends with `status`."""
    files = {
        "workstation/core/settings/load.py": FIND_HOME,
        "workstation/cli.py": f"def main(): print({version!r}); return {status}",
        f"workstation-{version}.dist-info/entry_points.txt": "[console_scripts]\nworkstation = workstation.cli:main\n",
    }
    wheels = wheel(folder / version, "workstation", version, files=files).parent
    repack("pip", wheels)
    packed = {f"wheels/{path.name}": path for path in wheels.iterdir()} | {"models/weights": b"w" * 5000} | dict(extra)
    usual = {"version": version, "made": "", "platform": install.this_platform(), "python": install.this_python()}
    write_archive(folder / f"{version}.tar", packed, usual | {"setup_options": []} | facts, ignore_progress)
    return folder / f"{version}.tar"


def run(*command):
    return subprocess.run([sys.executable, *command], capture_output=True, text=True)


def snapshot(folder):
    return {path: path.lstat().st_size for path in folder.rglob("*") if "__pycache__" not in path.parts}


def test_an_upgrade_keeps_the_home_and_ollama_and_a_failed_one_keeps_everything(tmp_path, home):
    app = tmp_path / "an app"
    command = app / ("workstation.cmd" if os.name == "nt" else "workstation")
    first = {"home/config.toml": b"# first", "ollama/bin/ollama": b"program"}
    assert run(small_bundle(tmp_path, "1", extra=first), "--to", app).returncode == 0
    (home / "runs.sqlite3").write_text("runs")
    assert install_bundle(small_bundle(tmp_path, "2", extra={"home/config.toml": b"# second"}), app) == 0
    assert subprocess.check_output([command], text=True).strip() == "2"
    assert [(home / name).read_text() for name in ("config.toml", "runs.sqlite3")] == ["# first", "runs"]
    [ollama] = app.glob("env-*/ollama/bin/ollama")
    assert os.access(ollama, os.X_OK)

    before = snapshot(app)
    failed = run(small_bundle(tmp_path, "3", status=1), "--to", app)
    assert failed.returncode == 1 and "An earlier installation still works" in failed.stderr
    assert snapshot(app) == before


def test_ordinary_tools_can_list_and_check_a_bundle(tmp_path):
    bundle = small_bundle(tmp_path)
    with tarfile.open(bundle) as tar:
        sums = dict(line.split("  ", 1)[::-1] for line in tar.extractfile("SHA256SUMS").read().decode().splitlines())
        found = {one.name: hashlib.sha256(tar.extractfile(one).read()).hexdigest() for one in tar}
    assert sums == {name: digest for name, digest in found.items() if name != "SHA256SUMS"}
    assert "files are sound" in run(bundle, "--check").stdout


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda data: data.replace(b"wwww", b"wwwx", 1), "models/weights does not match its checksum"),
        (lambda data: data.replace(b"models/weights\0", b"models/weighty\0", 1), "is missing"),
        (lambda data: data[:20_000] + data[30_000:], "damaged"),
        (lambda data: data[: len(data) // 2], "cut short"),
    ],
    ids=["a changed byte", "a broken header", "a lost block", "cut short"],
)
def test_a_damaged_bundle_changes_nothing(tmp_path, home, damage, cause):
    bundle = small_bundle(tmp_path, extra={"home/config.toml": b"#"})
    bundle.write_bytes(damage(bundle.read_bytes()))
    refused = run(bundle, "--to", tmp_path / "app")
    assert refused.returncode == 1 and cause in refused.stderr
    assert not (tmp_path / "app").exists() and list(home.iterdir()) == []


def test_the_command_names_a_file_that_is_no_bundle(tmp_path):
    (tmp_path / "notes.tar").write_text("print('never run')")
    with pytest.raises(WorkstationError, match="cut short, or is not a bundle"):
        install_bundle(tmp_path / "notes.tar")


@pytest.mark.parametrize(
    ("fact", "cause"), [({"platform": "other-arm64"}, "is for other-arm64"), ({"python": "3.99"}, "is for Python 3.99")]
)
def test_a_bundle_for_another_machine_says_which_to_make(tmp_path, fact, cause):
    refused = run(small_bundle(tmp_path, **fact), "--to", tmp_path / "app")
    assert cause in refused.stderr
    assert f"--platform {install.this_platform()} --python {install.this_python()}" in refused.stderr
    assert refused.returncode == 1 and not (tmp_path / "app").exists()


def test_a_folder_with_other_files_is_left_alone(tmp_path):
    bundle = small_bundle(tmp_path)
    before = snapshot(tmp_path)
    assert "holds other files" in run(bundle, "--to", tmp_path).stderr
    assert snapshot(tmp_path) == before


@pytest.fixture
def index(tmp_path, monkeypatch):
    """The only place where pip looks."""
    for name, value in {"CONFIG_FILE": os.devnull, "NO_INDEX": "1", "FIND_LINKS": str(tmp_path / "index")}.items():
        monkeypatch.setenv(f"PIP_{name}", value)
    (tmp_path / "wheels").mkdir()
    return tmp_path / "index"


def test_wheels_and_their_dependencies_are_those_of_the_far_machine(index, tmp_path):
    needs = ["onwindows[more]; sys_platform == 'win32'", "elsewhere; os_name != 'nt'", "old; python_version < '3.12'"]
    wheel(index, "top", metadata="".join(f"Requires-Dist: {need}\n" for need in needs))
    for tag in ("cp312-cp312-win_amd64", "cp311-cp311-win_amd64", "cp312-cp312-manylinux_2_17_x86_64"):
        wheel(index, "onwindows", tag=tag, metadata="Provides-Extra: more\nRequires-Dist: added; extra == 'more'\n")
    for name in ("elsewhere", "old", "added"):
        wheel(index, name)
    gather([Requirement("top")], make_target("windows-x86_64", "3.12"), tmp_path / "wheels", ignore_progress)
    assert sorted(path.name for path in (tmp_path / "wheels").iterdir()) == [
        "added-1-py3-none-any.whl",
        "onwindows-1-cp312-cp312-win_amd64.whl",
        "top-1-py3-none-any.whl",
    ]


def test_a_package_with_no_wheel_for_the_far_machine_is_named(index, tmp_path):
    wheel(index, "native", tag="cp311-cp311-win_amd64")
    with pytest.raises(WorkstationError, match=r"for macos-arm64 with Python 3\.11: .*native"):
        gather([Requirement("native")], make_target("macos-arm64", "3.11"), tmp_path / "wheels", ignore_progress)


def test_the_licence_list_names_models_and_packages(tmp_path, home):
    wheels = [
        wheel(tmp_path, "newer", metadata="License-Expression: MIT\n"),
        wheel(tmp_path, "older", metadata="License: Long\n text\nClassifier: License :: OSI Approved :: BSD License\n"),
    ]
    profile = load_profile("test", home)
    listed = contents.licence_list(wheels, profile, profile.language_model, False).decode()
    for line in ("newer 1: MIT", "older 1: BSD License", "tinyroberta-squad2: CC-BY-4.0", "360m: Apache-2.0"):
        assert line in listed


def test_of_the_settings_only_the_choice_of_models_crosses(home):
    (home / "config.toml").write_text('[library]\nchroma_url = "http://me:secret@box"')
    assert contents.home_files(load_profile("small", home), "mine") == {
        "home/config.toml": b'[models]\nprofile = "small"\nmodel = "mine"\n'
    }


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"platform": "solaris"}, "--platform takes"),
        ({"python": "3.9"}, "--python takes"),
        ({"platform": "windows-x86_64", "ollama": "ollama"}, "not an Ollama for windows-x86_64"),
        ({"platform": "linux-arm64", "ollama": "ollama"}, "not an Ollama for linux-arm64"),
        ({"ollama": "cut.zip"}, "cannot be unpacked"),
    ],
)
def test_a_wrong_request_is_refused_before_anything_is_fetched(tmp_path, options, cause):
    (tmp_path / "ollama").write_bytes(ELF_X86_64)
    (tmp_path / "cut.zip").write_bytes(b"PK")
    options = {name: tmp_path / value if name == "ollama" else value for name, value in options.items()}
    with pytest.raises(UsageError, match=cause):
        make_bundle(Workstation().models, tmp_path, **options)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["cut.zip", "ollama"]


def test_of_a_shared_prefix_only_ollama_is_packed(tmp_path):
    for name in ("bin/ollama", "bin/other", "lib/ollama/cpu.so", "lib/other.so"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(ELF_X86_64)
    packed = contents.ollama_files(tmp_path, make_target("linux-x86_64"), tmp_path / "unused")
    assert sorted(packed) == ["ollama/bin/ollama", "ollama/lib/ollama/cpu.so"]


def test_a_python_that_cannot_unpack_safely_asks_for_the_folder(tmp_path, monkeypatch):
    monkeypatch.delattr(tarfile, "data_filter", raising=False)
    (tmp_path / "o.tgz").touch()
    with pytest.raises(UsageError, match=r"Before 3\.11\.4.*the folder"):
        contents.ollama_files(tmp_path / "o.tgz", make_target("linux-x86_64"), tmp_path / "scratch")


@pytest.mark.skipif(not hasattr(tarfile, "data_filter"), reason="needs Python 3.11.4")
def test_a_zstd_release_is_unpacked_and_the_program_alone_is_refused(tmp_path):
    for name in ("bin/ollama", "lib/ollama/cpu.so"):
        (tmp_path / "release" / name).parent.mkdir(parents=True)
        (tmp_path / "release" / name).write_bytes(ELF_X86_64)
    with zstandard.open(tmp_path / "o.tar.zst", "wb") as stream, tarfile.open(fileobj=stream, mode="w|") as tar:
        tar.add(tmp_path / "release", ".")
    target = make_target("linux-x86_64")
    packed = contents.ollama_files(tmp_path / "o.tar.zst", target, tmp_path / "scratch")
    assert sorted(packed) == ["ollama/bin/ollama", "ollama/lib/ollama/cpu.so"]
    with pytest.raises(UsageError, match="lacks Ollama's libraries"):
        contents.ollama_files(tmp_path / "release" / "bin" / "ollama", target, tmp_path / "unused")
