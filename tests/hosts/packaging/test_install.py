"""`make install`, from the tree that `make build` left."""

import subprocess

from tests import lab


def test_the_installed_program_finds_its_files(tmp_path):
    staged = tmp_path / "stage" / "opt" / "masking"
    places = [f"DESTDIR={tmp_path}/stage", "PREFIX=/opt/masking"]
    lab.run(["make", "install", "--old-file=build", *places], cwd=lab.ROOT)
    for name in ["lib/hivemask.jar", "lib/libhivemask.so", "include/hivemask.h", "register.sql"]:
        assert (staged / name).read_bytes() == (lab.DIST / name).read_bytes()

    (tmp_path / "link").symlink_to(staged / "bin" / "hivemask")
    command = [tmp_path / "link", "filter", "--rules", "0=ip_city", "--home", tmp_path]
    assert lab.run(command, stdin="124.236.223.17", cwd=tmp_path) == "石家庄市\n"

    (staged / "share" / "ip2region.xdb").unlink()
    done = subprocess.run(command, input="8.8.8.8", capture_output=True, text=True)
    assert done.returncode == 3
    assert "came without share/ip2region.xdb" in done.stderr
