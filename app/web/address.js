watch("value", () => {
  const address = new URL(location);
  if (props.value) address.searchParams.set("job", props.value);
  else address.searchParams.delete("job");
  history.replaceState(null, "", address);
});
