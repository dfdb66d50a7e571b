/** @param {import("../SetupPage.js").StepProps} props */
export function CheckupStep(props) {
  return null;
}
