// Speaks with the device's own voice.

export const canSpeak = "speechSynthesis" in window;

/** @param {string} text */
export function say(text) {
  if (canSpeak) speechSynthesis.speak(Object.assign(new SpeechSynthesisUtterance(text), { lang: "en-GB" }));
}
