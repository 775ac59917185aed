import pytest

from tests import lab


@pytest.fixture(scope="session")
def home(tmp_path_factory):
    folder = tmp_path_factory.mktemp("home")
    lab.write_key(folder)
    return folder
