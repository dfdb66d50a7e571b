/** @param {import("../SetupPage.js").StepProps} props */
export function PlanStep(props) {
  return null;
}
