// Names the sizes of paper that Foretop prints on.

export const PAPERS = { a4: "A4", letter: "Letter" };

/** Returns Letter in the Americas, and A4 elsewhere. */
export const usualPaper = () => (/-(US|CA|MX|PH|CL)$/i.test(navigator.language) ? "letter" : "a4");
