/** @param {import("../SetupPage.js").StepProps} props */
export function FleetStep(props) {
  return null;
}
