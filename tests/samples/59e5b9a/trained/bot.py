from pathlib import Path

from nightmarket import NetworkBot


class Trained(NetworkBot):
    weights = Path(__file__).with_name("weights.npz")
