// Two sliders under a card's clip, which set where its sign starts and ends.
"use strict";

const LONGEST_SIGN = 10 / FRAME; // frames

/** `finish` is given the new place, or nothing if that is cancelled. What was changed counts as a draft until then. */
function openTrim(card, finish) {
  if (card.querySelector(".trim")) return;
  const [clip, form] = [clipOf(card), fromTemplate("trim")];
  const { first, last, start, end } = clip.dataset;
  const sliders = [...form.querySelectorAll("input")];
  const frames = () => sliders.map((slider) => +slider.value);
  const seconds = () => frames().map((frame) => +(frame * FRAME).toFixed(3));
  const sendDraft = () => close(true);

  function close(isKept) {
    drafts.delete(sendDraft);
    const hadFocus = card.contains(document.activeElement);
    Object.assign(clip.dataset, { start, end });
    form.remove();
    if (hadFocus) card.focus();
    finish(isKept ? [card.instance.at[0], ...seconds()] : undefined);
  }

  function closeOn(event, isKept) {
    event.preventDefault();
    close(isKept);
  }

  /** One end pushes the other along where it must. */
  function slide(side) {
    const [moved, other] = side ? frames().reverse() : frames();
    const [least, most] = side ? [moved - LONGEST_SIGN, moved - 1] : [moved + 1, moved + LONGEST_SIGN];
    sliders[1 - side].value = Math.min(Math.max(other, least), most);
    [clip.dataset.start, clip.dataset.end] = seconds();
    form.querySelector("output").value = `${(seconds()[1] - seconds()[0]).toFixed(2)} s`;
    delete clip.dataset.whole;
    clip.showFrame((moved - side) * FRAME);
    drafts.add(sendDraft);
  }

  sliders.forEach((slider, side) => {
    Object.assign(slider, { min: Math.round(first / FRAME) + side, max: Math.round(last / FRAME) - 1 + side });
    slider.value = Math.round([start, end][side] / FRAME);
    slider.addEventListener("input", () => slide(side));
    for (const button of slider.parentElement.querySelectorAll("[data-by]")) {
      button.addEventListener("click", () => {
        slider.stepUp(button.dataset.by);
        slide(side);
      });
    }
  });
  form.querySelector("output").value = `${(end - start).toFixed(2)} s`;
  form.close = () => close(drafts.has(sendDraft));
  form.addEventListener("submit", (event) => closeOn(event, true));
  form.addEventListener("reset", (event) => closeOn(event, false));
  form.addEventListener("keydown", (event) => {
    if (event.key === "Escape") close(false);
    else if (event.key === "Enter" && event.target.matches("input")) closeOn(event, true);
  });
  clip.after(form);
  sliders[0].focus();
}
