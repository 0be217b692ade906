// Keeps a form in step with what is agreed, which another page or device may change at any time.

/**
 * Gives a function that shows values by field name. Unless it is told to show `all`, it sets only
 * those that have changed, so that nobody's typing is wiped.
 * @param {HTMLFormElement} form
 * @returns {(values: Json, all?: boolean) => void}
 */
export function keepInStep(form) {
  /** @type {Json | null} */
  let last = null;
  return (values, all = false) => {
    for (const field of form.querySelectorAll("input")) {
      const value = values[field.name] ?? "";
      const typedFirst = !last && field.type !== "radio" && field.value !== field.defaultValue;
      if (!all && (typedFirst || (last && value === (last[field.name] ?? "")))) continue;
      if (field.type === "checkbox") field.checked = Boolean(value);
      else if (field.type === "radio") field.checked = field.value === String(value);
      else field.value = value;
    }
    last = values;
  };
}
