// Stay at the newest words, unless the user has scrolled up to read. A new message comes back down.
const chat = element.closest("#assistant-chat");
let pinned = true;
let messages = 0;
let top = 0;
chat.addEventListener("scroll", () => {
  const atEnd = chat.scrollHeight - chat.scrollTop - chat.clientHeight < 40;
  pinned = atEnd || (pinned && chat.scrollTop >= top);
  top = chat.scrollTop;
});
new MutationObserver(() => {
  const said = chat.querySelectorAll(".request").length;
  if (pinned || said !== messages) chat.scrollTop = chat.scrollHeight;
  messages = said;
}).observe(chat, { childList: true, subtree: true, characterData: true });
