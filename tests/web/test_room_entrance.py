"""When the app listens on the room's network, and which address it gives."""

import http.client
from types import SimpleNamespace

import pytest

from codenames_core import LabError
from codenames_core.web import entrance, listener
from codenames_core.web.running_app import running
from tests.helpers import draft, opened
from tests.room_people import Phone, classroom

OWN_COMPUTER = "http://localhost:8501/"


@pytest.fixture(autouse=True)
def on_this_machine_only(monkeypatch):
    monkeypatch.setenv(listener.ADDRESS_VARIABLE, "127.0.0.1")


@pytest.mark.slow
def test_it_listens_only_from_the_hosts_press_until_the_last_room_is_gone(tmp_path):
    with running(tmp_path / "lab.duckdb", "") as server:
        with pytest.raises(LabError, match="has no clue"):
            entrance.open_room(draft(server.lab), OWN_COMPUTER)
        assert server.listener.port is None
        study = classroom(server.lab, name="class")
        entrance.open_room(study, OWN_COMPUTER)
        code = study.room.code

    with running(tmp_path / "lab.duckdb", "") as server:
        study = server.lab.study("class")
        assert not entrance.is_reachable(OWN_COMPUTER) and entrance.entrances(study, OWN_COMPUTER) == []
        entrance.open_room(study, OWN_COMPUTER)
        connection = http.client.HTTPConnection("127.0.0.1", server.listener.port)
        connection.request("GET", f"/join?code={code}")
        assert connection.getresponse().getheader("Location") == f"./?study={study.load().guesser_link}"
        study.delete()
        entrance.follow_database()
        assert server.listener.port is None


def test_a_public_server_opens_nothing_more_and_shows_its_own_address(tmp_path):
    with running(tmp_path / "lab.duckdb", "") as server:
        study = classroom(server.lab)
        entrance.open_room(study, "https://example.org/lab/")
        (shown,) = entrance.entrances(study, "https://example.org/lab/")
        assert server.listener.port is None
        assert shown.link == f"https://example.org/lab/join?code={study.room.code}"


def test_on_a_public_server_a_phone_that_wakes_after_the_end_still_gets_its_score(tmp_path, monkeypatch):
    monkeypatch.setattr(entrance, "_LAST_SCREEN_SECONDS", 0)
    with running(tmp_path / "lab.duckdb", "") as server:
        study = opened(server.lab, guessing={"practice": False})
        query = {"study": study.load().guesser_link}
        entrance.open_room(study, "https://example.org/")
        study.room.move_on("guessing")
        Phone(study, "locked").start().until(lambda phone: phone.screen["progress"]["done"] == 1)
        entrance.end_room(study)
        assert server.leads_to_ended_room(query) and not server.leads_to_room(query)
        assert Phone(study, "locked").screen["scores"][0]["value"].endswith(" of 2")
        study.set_status("open")
        assert not server.leads_to_ended_room(query)


def test_the_wifis_address_comes_before_those_of_containers_and_vpns(monkeypatch):
    named = {
        "lo": "127.0.0.1",
        "docker0": "172.17.0.1",
        "utun3": "10.8.0.2",
        "en0": "192.168.1.7",
        "en1": "169.254.1.1",
    }
    adapters = [
        SimpleNamespace(nice_name=name, ips=[SimpleNamespace(ip=address, is_IPv4=True)])
        for name, address in named.items()
    ]
    monkeypatch.delenv(listener.ADDRESS_VARIABLE)
    monkeypatch.setattr(listener.ifaddr, "get_adapters", lambda: adapters)
    assert listener.addresses() == ["192.168.1.7", "10.8.0.2", "172.17.0.1"]
