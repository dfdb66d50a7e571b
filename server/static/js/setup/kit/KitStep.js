/** @param {import("../SetupPage.js").StepProps} props */
export function KitStep(props) {
  return null;
}
