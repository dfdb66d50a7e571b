"""The doctor's examination, for the page and `foretop doctor`."""

from server.checkup.camera import camera_findings
from server.checkup.findings import Checkup
from server.checkup.machine import Machine
from server.setup.setup_files import SetupFiles
from server.setup.tag_finder import TagFinder
from vision.lookout import Lookout


def examine(lookout: Lookout, scout: TagFinder, premises: SetupFiles) -> Checkup:
    machine = Machine()
    findings = [
        machine.installation(premises.camera_source),
        *camera_findings(lookout.outlook, scout, wanted=premises.camera_source != "none"),
        machine.heat(),
        machine.power(),
        machine.disk(premises.data_folder),
    ]
    return Checkup(findings=findings)
