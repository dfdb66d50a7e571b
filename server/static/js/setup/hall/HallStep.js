/** @param {import("../SetupPage.js").StepProps} props */
export function HallStep(props) {
  return null;
}
