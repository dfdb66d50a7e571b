import ifaddr
import pytest

from server import close_games, create_app, referee_path
from server.web.addresses import PhoneAddress, network_addresses

WINDOWS = {
    "Hyper-V Virtual Ethernet Adapter": "172.20.0.1",
    "VirtualBox Host-Only Ethernet Adapter": "192.168.56.1",
    "TAP-Windows Adapter V9": "10.8.0.2",
    "Intel(R) Wi-Fi 6 AX201 160MHz": "169.254.1.1",
    "Realtek PCIe GbE Family Controller": "192.168.99.5",
}
MAC = {"utun3": "10.8.0.2", "bridge100": "192.168.64.1", "en5": "10.0.0.2", "en0": "192.168.99.5"}
LINUX = {"vboxnet0": "192.168.56.1", "tailscale0": "100.64.0.1", "lxdbr0": "10.1.1.1", "eno1": "192.168.99.5"}


def plug_in(monkeypatch, listed):
    adapters = [ifaddr.Adapter("{GUID}", name, [ifaddr.IP(ip, 24, name)]) for name, ip in listed.items()]
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: adapters)


@pytest.mark.parametrize("listed", [WINDOWS, MAC, LINUX])
def test_a_real_network_comes_first(monkeypatch, listed):
    plug_in(monkeypatch, listed)
    assert network_addresses()[0] == "192.168.99.5"


def test_the_referee_may_choose_another_while_it_lasts(monkeypatch, lookout, access, tmp_path):
    plug_in(monkeypatch, MAC)
    choice = PhoneAddress()
    app = create_app(
        lookout, access, tmp_path, phone_origin=lambda: f"http://{choice.current()}", phone_address=choice
    )
    referee = app.test_client()
    referee.get(referee_path(app, 60))
    listed = referee.get("/api/addresses").json["addresses"]
    assert [each["adapter"] for each in listed if not each["virtual"]] == ["en0", "en5"]
    assert referee.put("/api/addresses", json={"address": "192.0.2.9"}).status_code == 409
    assert referee.put("/api/addresses", json={"address": "10.0.0.2"}).status_code == 204
    assert referee.post("/api/invitations", json={}).json["link"].startswith("http://10.0.0.2/")
    plug_in(monkeypatch, LINUX)
    assert referee.get("/api/addresses").json["chosen"] == "192.168.99.5"
    close_games(app)
