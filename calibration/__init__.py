"""The camera model, solved from anchors' corners and the referee's tapes."""
