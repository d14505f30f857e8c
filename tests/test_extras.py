import os
import subprocess
import sys

import pytest

from tests.helpers import ROOT


@pytest.mark.install
@pytest.mark.skipif(not os.environ.get("CI"), reason="asks the package index; set CI=true to run it")
def test_our_requirements_leave_room_for_the_sentence_models_extra():
    """Resolves transformers, whose bounds are the tight ones. The whole extra would download PyTorch."""
    requirements = ROOT / "requirements.txt"
    command = [sys.executable, "-m", "pip", "install", "--dry-run", "-r", requirements, "transformers>=5.27,<6"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
