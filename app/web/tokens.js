element.addEventListener("click", (event) => {
  const { name } = event.target.dataset;
  if (name && confirm(`Revoke “${name}”? A program that uses it will be refused.`)) {
    trigger("input", { name });
  }
});
