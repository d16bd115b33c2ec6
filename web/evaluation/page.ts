// The evaluation page: sends a file and its options to Python, and shows what comes back.

import { formatLoadError, interpreter, type Job } from "../python/interpreter.ts";
import { createElement } from "../shared/element.ts";
import { getElement, root } from "./elements.ts";
import { listenForFiles } from "./file-input.ts";
import { createAdvancedControls, createControls, renderPreview } from "./form.ts";
import type {
  EvaluationMessage,
  FileRequest,
  Form,
  Question,
  ReadOptions,
  Report,
} from "./protocol.ts";
import { renderReport, SITE_URL, saveReport } from "./report.ts";

type State = "working" | "asking" | "failed" | "stopped" | "done";

/** All that belongs to one file. It is only ever in memory. */
interface Session {
  request: FileRequest;
  /** The earlier options, for Undo. */
  history: ReadOptions[];
  form?: Form;
  classOrder?: string[];
  report?: Report;
}

const MAX_ANSWER_BUTTONS = 8; // the controls offer the rest
const OUTCOME_MESSAGES = {
  stopped: "Stopped.",
  crashed:
    "That did not finish. Check your connection, and if the file has changed, choose it again.",
  "load-failed": formatLoadError("Try again"),
};

let session: Session | undefined;
let job: (Job & { isStarted?: boolean }) | undefined;
let fileCount = 0;
let sampleDownload: AbortController | undefined;
/** Whether the next result takes the focus, which it must not while the reader uses a control. */
let shouldFocusResult = false;

function setState(state: State, status = "") {
  root.dataset.state = state;
  getElement("status").textContent = status;
  getElement("undo").hidden = !session?.history.length;
  if (state === "working") return getElement("message").replaceChildren();
  if (state !== "done") getElement("report").replaceChildren();
}

function focusResult(target: HTMLElement) {
  const { activeElement, body } = document;
  if (!shouldFocusResult || !(root.contains(activeElement) || activeElement === body)) return;
  target.focus({ preventScroll: true });
  (target.closest("section") ?? target).scrollIntoView({ block: "nearest" });
}

function showMessage(state: State, text: string, ...buttons: HTMLElement[]) {
  setState(state);
  const message = getElement("message");
  message.replaceChildren(createElement("p", {}, text), createElement("div", {}, ...buttons));
  focusResult(message);
}

const createButton = (text: string, change: ReadOptions) =>
  createElement("button", { onclick: () => changeOptions(change, true) }, text);

function showQuestion({ text, answers }: Question) {
  // Without a form, as when the question is which sheet to read, the buttons are the only way on.
  const shown = session?.form ? answers.slice(0, MAX_ANSWER_BUTTONS) : answers;
  const buttons = shown.map(([meaning, change]) =>
    createButton(meaning[0].toUpperCase() + meaning.slice(1), change),
  );
  const hint = shown.length < answers.length ? " The controls above offer more answers." : "";
  showMessage("asking", text + hint, ...buttons);
}

function showProgress(fraction: number, text: string) {
  getElement<HTMLProgressElement>("progress").value = fraction;
  const status = getElement("status");
  if (status.textContent !== `${text}…`) status.textContent = `${text}…`;
}

/** Returns the markup and the values of the controls in `parent`. */
const serializeControls = (parent: Element) =>
  parent.innerHTML +
  [...parent.querySelectorAll<HTMLInputElement>("input, select")].map((c) => c.checked ?? c.value);

function replaceControls(parent: HTMLElement, controls: HTMLElement[]) {
  // Replacing a select that the reader has open would close it.
  const replacement = createElement("div", {}, ...controls);
  if (serializeControls(replacement) === serializeControls(parent)) return;
  const { activeElement } = document;
  const focusedName = parent.contains(activeElement) && activeElement?.getAttribute("name");
  parent.replaceChildren(...controls);
  if (!focusedName) return;
  const named = [...parent.querySelectorAll<HTMLInputElement>("[name]:not([hidden])")];
  (named.find(({ name }) => name === focusedName) ?? named[0]).focus({ preventScroll: true });
}

function renderForm() {
  getElement("form").hidden = !session?.form;
  if (!session?.form) return getElement("fields").replaceChildren();
  const { form, classOrder, request } = session;
  const context = {
    form,
    classOrder,
    getOptions: () => session?.request.options ?? {},
    setOptions: (change: ReadOptions) => changeOptions(change, false),
  };
  renderPreview(getElement("preview"), form, request.file.name);
  replaceControls(getElement("fields"), createControls(context));
  replaceControls(getElement("advanced-fields"), createAdvancedControls(context));
}

function handleMessage(current: Session, message: EvaluationMessage) {
  switch (message.kind) {
    case "progress":
      return showProgress(message.fraction, message.text);
    case "form":
      current.form = message.form;
      return renderForm();
    case "question":
      current.classOrder = message.answers[0]?.[1].classes ?? current.classOrder;
      renderForm();
      return showQuestion(message);
    case "error":
      return showMessage("failed", message.text);
    case "report":
      current.report = message;
      current.classOrder = message.classes;
      renderForm();
      setState("done", "The report is ready.");
      renderReport(getElement("report"), current.request.file.name, message);
      focusResult(getElement("report").querySelector("h2") as HTMLElement);
  }
}

/** Runs one job at a time. Of the changes made meanwhile, only the last is evaluated. */
function evaluate() {
  if (!session) return;
  const { request } = session;
  if (request.options.models?.length === 0) {
    return showMessage("asking", "Tick a column of predictions.");
  }
  const wasAnswered = getElement("message").contains(document.activeElement);
  setState("working");
  if (wasAnswered) getElement("stop").focus({ preventScroll: true }); // the pressed button is gone
  showProgress(0, "Starting");
  if (job?.isStarted) return;
  if (job) interpreter.cancel(job);
  job = {
    request: { kind: "evaluation", ...request },
    onStart() {
      this.isStarted = true;
      showProgress(0, "Reading the file");
    },
    onMessage(event) {
      if (event.kind === "evaluation" && session?.request === request) {
        handleMessage(session, event.message);
      }
    },
    onEnd(outcome) {
      job = undefined;
      if (!session) return;
      if (typeof outcome === "string") {
        shouldFocusResult = true;
        const retry = createElement("button", { onclick: evaluate }, "Try again");
        showMessage(outcome === "stopped" ? outcome : "failed", OUTCOME_MESSAGES[outcome], retry);
      } else if (session.request !== request) {
        setTimeout(evaluate); // once the interpreter has finished with this job
      }
    },
  };
  interpreter.submit(job);
}

function applyOptions(current: Session, options: ReadOptions, shouldFocus: boolean) {
  const previous = current.request.options;
  if (options.label !== previous.label || options.models !== previous.models) {
    current.classOrder = undefined;
  }
  current.request = { ...current.request, options };
  shouldFocusResult = shouldFocus;
  evaluate();
}

function changeOptions(change: ReadOptions, shouldFocus: boolean) {
  if (!session) return;
  const { request, report, history } = session;
  history.push(request.options);
  // A weight takes its column out of inference, which must not change the columns in use.
  const { label, models } = report?.options ?? {};
  const pinned = change.weight && root.dataset.state === "done" ? { label, models } : {};
  applyOptions(session, { ...request.options, ...pinned, ...change }, shouldFocus);
}

function startSession(file?: File) {
  sampleDownload?.abort();
  session = undefined;
  if (job?.isStarted) interpreter.stop();
  if (job) interpreter.cancel(job);
  session = file && {
    request: { file, id: ++fileCount, options: {}, site: SITE_URL },
    history: [],
  };
  shouldFocusResult = true;
  getElement("report").replaceChildren();
  renderForm();
}

/** Evaluates a tiny table, so that the imports are done while the reader chooses a file. */
function startPython() {
  if (interpreter.state !== "off") return interpreter.preload();
  const file = new File(["y,p\n0,0.2\n1,0.7\n"], "warm-up.csv");
  const request = { file, id: ++fileCount, options: {}, site: SITE_URL };
  interpreter.submit({ request: { kind: "evaluation", ...request }, onEnd() {} });
}

/** Returns whether leaving or replacing the session would lose a report or a choice. */
const hasWork = () => Boolean(session?.report || session?.history.length);

listenForFiles({
  onFile(file) {
    startSession(file);
    evaluate();
    getElement("toolbar").scrollIntoView({ block: "nearest" });
  },
  onError(message) {
    startSession();
    showMessage("failed", message);
  },
  onDownload() {
    startSession();
    setState("working");
    showProgress(0, "Fetching the sample");
    sampleDownload = new AbortController();
    return sampleDownload.signal;
  },
  confirmReplace: () => !hasWork() || confirm("Replace the current table with what you pasted?"),
});
addEventListener("beforeunload", (event) => {
  if (hasWork()) event.preventDefault();
});
getElement("stop").onclick = () => {
  sampleDownload?.abort();
  if (job) interpreter.stop();
  else showMessage("stopped", OUTCOME_MESSAGES.stopped);
};
getElement("undo").onclick = () => {
  const options = session?.history.pop();
  if (!session || !options) return;
  // With no more history this button is hidden, so the result takes the focus.
  applyOptions(session, options, !session.history.length);
  renderForm();
};
getElement("print").onclick = () => print();
getElement("save").onclick = () => {
  if (session?.report) saveReport(session.request.file.name, session.report);
};
// Python is a large download, so it starts at the first interaction.
for (const type of ["pointerdown", "focusin"]) root.addEventListener(type, startPython);
interpreter.addEventListener("change", () => {
  if (!job || root.dataset.state !== "working") return;
  if (interpreter.state === "loading") showProgress(interpreter.progress, "Loading Python");
  if (interpreter.state === "stalled") {
    showProgress(interpreter.progress, "The download has stalled. Stop and try again, or wait");
  }
});
root.dataset.state ??= "ready";
