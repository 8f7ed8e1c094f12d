export default (editor) =>
  editor.on("line", (name) => {
    console.log(`Hello, ${name}!`);
    editor.prompt();
  });
