# shellcheck shell=bash
# The Pi's own Wi-Fi network, as one more NetworkManager profile. No other profile is ever changed.

PROFILE=foretop-hotspot
HOTSPOT_ADDRESS=10.42.0.1
HOTSPOT_FILE=$CONFIG/hotspot.json
hotspot_country='' hotspot_name='' hotspot_password='' hotspot_now=''

nm() { LC_ALL=C.UTF-8 nmcli --escape no "$@"; }
wifi_device() { nm --get-values DEVICE,TYPE device 2>/dev/null | sed -n 's/:wifi$//p' | head -n 1; }
has_profile() { nm connection show "$PROFILE" >/dev/null 2>&1; }
profile_value() { nm --show-secrets --get-values "$1" connection show "$PROFILE" 2>/dev/null || true; }
is_hotspot_up() { [ "$(profile_value GENERAL.STATE)" = activated ]; }

# The UUID of the network that the Wi-Fi is on now, unless that is the hotspot.
other_network() {
  nm --get-values UUID,DEVICE,NAME connection show --active |
    awk -F: -v device="$(wifi_device)" -v own="$PROFILE" '$2 == device && $3 != own { print $1 }'
}

# hotspot_option NAME VALUE
hotspot_option() {
  local LC_ALL=C
  case $1 in
    --country)
      hotspot_country=${2^^}
      [ "$hotspot_country" != UK ] || hotspot_country=GB
      if ! [[ $hotspot_country =~ ^[A-Z]{2}$ ]] || ! is_country "$hotspot_country"; then
        refuse "'$2' is not a country's code. Give its two letters, such as GB, US or DE."
      fi
      ;;
    --wifi-name)
      ((${#2} >= 1 && ${#2} <= 32)) || refuse "A Wi-Fi name has 1 to 32 plain letters, or fewer with accents."
      hotspot_name=$2
      ;;
    --wifi-password)
      [[ $2 =~ ^[\ -~]{8,63}$ ]] || refuse "A Wi-Fi password has 8 to 63 characters, with no accents."
      hotspot_password=$2
      ;;
  esac
}

is_country() {
  local list=/usr/share/zoneinfo/iso3166.tab
  [ ! -e $list ] || grep -q "^$1" $list
}

# The radio stays off until it knows whose rules to keep.
settle_country() {
  local answer
  [ -n "$hotspot_country" ] || hotspot_country=$(raspi-config nonint get_wifi_country 2>/dev/null || true)
  [[ $hotspot_country =~ ^[A-Z]{2}$ ]] || hotspot_country=''
  while [ -z "$hotspot_country" ]; do
    [ -t 0 ] || refuse "The hotspot needs to know its country. Add --country GB, or your own two letters."
    read -r -p "Which country is the Pi in? Two letters, such as GB, US or DE: " answer
    if (hotspot_option --country "$answer"); then hotspot_option --country "$answer"; fi
  done
}

check_hotspot_possible() {
  [ -n "$(wifi_device)" ] ||
    fail "NetworkManager has no Wi-Fi device, so there can be no hotspot. See what 'nmcli device' lists."
}

# Saves the profile, which takes over at the next start. The network in use stays up.
save_hotspot() {
  apt_install dnsmasq-base iw
  if hash raspi-config 2>/dev/null; then
    raspi-config nonint do_wifi_country "$hotspot_country"
  else
    iw reg set "$hotspot_country"
  fi
  nm radio wifi on
  # A rerun keeps the name and password, so that printed cards stay good.
  hotspot_name=${hotspot_name:-$(profile_value 802-11-wireless.ssid)}
  hotspot_name=${hotspot_name:-Foretop}
  hotspot_password=${hotspot_password:-$(profile_value 802-11-wireless-security.psk)}
  hotspot_password=${hotspot_password:-$(admin wifi-password)}
  has_profile ||
    nm connection add type wifi con-name "$PROFILE" ssid Foretop autoconnect no >/dev/null
  # Phones cannot join a Pi's hotspot that has protected management frames.
  # Isolation stops one phone from standing between another and the Pi.
  nm connection modify "$PROFILE" connection.interface-name "$(wifi_device)" \
    connection.autoconnect yes connection.autoconnect-priority 100 \
    wifi.ssid "$hotspot_name" wifi.mode ap wifi.band bg wifi.channel 6 wifi.powersave disable \
    wifi.ap-isolation yes \
    wifi-sec.key-mgmt wpa-psk wifi-sec.proto rsn wifi-sec.pairwise ccmp wifi-sec.group ccmp \
    wifi-sec.pmf disable wifi-sec.psk "$hotspot_password" \
    ipv4.method shared ipv4.addresses "$HOTSPOT_ADDRESS/24" ipv6.method disabled
  admin describe-hotspot -- "$hotspot_name" "$hotspot_password" "$HOTSPOT_ADDRESS" |
    install -m 640 -g foretop /dev/stdin "$HOTSPOT_FILE"
}

# Brings the hotspot up, or else puts back the network that was there.
raise_hotspot() {
  local before
  before=$(other_network)
  # A radio that has only just been switched on is unavailable for a moment.
  for _ in $(seq 10); do
    [[ $(nm --get-values GENERAL.STATE device show "$(wifi_device)") == 20* ]] || break
    sleep 1
  done
  if nm --wait 45 connection up "$PROFILE" && sleep 3 && is_hotspot_up &&
    iw dev "$(wifi_device)" info | grep 'type AP' && [[ $(profile_value IP4.ADDRESS) == "$HOTSPOT_ADDRESS"/* ]]; then
    return
  fi
  lower_hotspot
  [ -z "$before" ] || nm --wait 45 connection up uuid "$before"
  return 1
}

lower_hotspot() {
  rm -f "$HOTSPOT_FILE"
  nm connection modify "$PROFILE" connection.autoconnect no
  # NetworkManager then joins the best of the other networks by itself.
  nm connection down "$PROFILE" >/dev/null 2>&1 || true
}

# Changing networks ends an SSH session over Wi-Fi, so it is done only with leave.
may_drop_wifi() {
  echo "$1 ends any SSH session that comes over Wi-Fi, perhaps this one."
  [ -n "$hotspot_now" ] || ask "Do it now?" n
}

start_hotspot() {
  if [ -n "$(other_network)" ] || is_hotspot_up; then
    echo "Note down what is shown above first."
    if ! may_drop_wifi "Starting the hotspot"; then
      echo "It is saved but not yet tried, and takes over when the Pi next starts."
      echo "To try it sooner: sudo foretop-pi hotspot on --now"
      return
    fi
  fi
  echo "Starting the hotspot. If it fails, the Pi goes back to the network that it was on."
  # As a unit of its own, it outlives the session that it cuts.
  systemd-run --quiet --wait --collect --unit foretop-hotspot "$CURRENT/deploy/bin/foretop-pi" raise-hotspot ||
    fail "The hotspot did not come up, and is now off. 'journalctl -u foretop-hotspot -u NetworkManager' says why."
  echo "The hotspot is up."
}

stop_hotspot() {
  if is_hotspot_up && ! may_drop_wifi "Stopping the hotspot"; then
    rm -f "$HOTSPOT_FILE"
    nm connection modify "$PROFILE" connection.autoconnect no
    echo "The hotspot stays up until the Pi next starts."
  else
    echo "The Pi will join its usual network, if that is in reach."
    lower_hotspot
  fi
}
