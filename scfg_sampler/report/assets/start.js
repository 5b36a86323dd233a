// Runs last, when every view is defined.

startTestSet();
startRules();
startPairs();
arrowKeys(byId("pair-steps"));
for (const link of document.querySelectorAll("nav a")) {
  const section = link.hash.slice(1);
  byId(section).tabIndex = -1;
  placeLink(link, section, {});
}
onpopstate = ({ state }) => readAddress(state !== null);
readAddress(false);
