#include "app/gui/code/code_pane.hpp"

#include <fmt/core.h>

#include "app/gui/widgets/widgets.hpp"
#include "gpu/runtime/device.hpp"

namespace lockstep::gui {
namespace {

const CompilerMessage* firstError(const KernelDocument& document) {
  if (!document.build) return nullptr;
  const auto found = std::ranges::find_if(
      document.build->messages,
      [](const CompilerMessage& each) { return each.isError && each.line > 0; });
  return found == document.build->messages.end() ? nullptr : &*found;
}

std::string_view summaryOfSource(const VariantSource& source, const Status& status) {
  if (source.backend != status.plan.platform->name()) return {};
  for (const Choice& choice : status.choices.at(optionOf(source.axis))) {
    if (choice.variant.name == source.name) return choice.variant.summary;
  }
  return {};
}

}  // namespace

void CodePane::follow(const Status& status, bool inLesson) {
  // If several change at once, the last of these is shown.
  for (const Axis axis : {Axis::reduce, Axis::sync, Axis::solver, Axis::kernel}) {
    CodeSubject now = runningOn(axis, status);
    const CodeSubject before = std::exchange(running_.at(static_cast<std::size_t>(axis)), now);
    if (now == before || now.empty()) continue;
    if (axis == Axis::kernel) previousKernel_ = before;
    // A file stands for its latest version.
    if (now.version != nullptr && now.version == latestVersionOf(now.version->file, status)) {
      if (KernelDocument* const document = workbench_.documentOf(now.version->file))
        now = {.document = document};
    }
    const bool holds = subject_.document != nullptr && (editing_ || axis != Axis::kernel);
    if (!holds && !inLesson) show(now);
  }
  if (subject_.empty()) show({variantSources().data()});
}

void CodePane::show(CodeSubject subject) {
  if (std::exchange(subject_, subject) == subject) return;
  editing_ = false;
  listed_.clear();
  view_.scrollTo(subject.builtIn != nullptr ? firstLineOf(*subject.builtIn) : 0);
}

void CodePane::noteBuilt(const KernelDocument& document) {
  const CompilerMessage* const error = firstError(document);
  if (subject_.document != &document || error == nullptr) return;
  mode_ = Mode::source;
  view_.scrollTo(error->line - 6);
}

void CodePane::draw(Box box, const PanelContext& context, const FrameInput& input) {
  fixedPanel("code", box, {em(0.6F), em(0.55F)}, [&] {
    hairline(box.corner + glm::vec2(box.size.x - wholeEm(0.04F), 0), box.corner + box.size);
    drawHeader(context);
    jobPending_ = jobPending_ && mode_ >= Mode::assembly;
    if (mode_ == Mode::source && subject_.document != nullptr) return drawEditor(context, input);
    editing_ = false;
    if (mode_ == Mode::source) return drawSource(context);
    mode_ == Mode::changes ? drawChanges(context.status) : drawMachineCode(context.status);
  });
}

void CodePane::drawWithFooter(const std::function<void(float)>& body,
                              const std::function<void()>& footer) {
  const float room = ImGui::GetContentRegionAvail().y;
  body(room - std::min(footerHeight_, 0.6F * room) - ImGui::GetStyle().ItemSpacing.y);
  column("footer", 0, [&] {
    footer();
    footerHeight_ = std::ceil(ImGui::GetCursorPosY() - ImGui::GetStyle().ItemSpacing.y) + 1;
  });
}

void CodePane::drawEditor(const PanelContext& context, const FrameInput& input) {
  KernelDocument& document = *subject_.document;
  const Typed typed = editing_ ? typeInto(document.buffer, input) : Typed::nothing;
  if (typed == Typed::edit) view_.keepCursorInView();
  if (typed == Typed::save) context.actions.emplace_back(SaveKernel{&document});
  if (typed == Typed::leave) editing_ = false;

  Listing lines = listingOf(document.buffer.text());
  if (document.build) {
    for (const auto& [line, isError, text] : document.build->messages) {
      if (line > 0 && line <= std::ssize(lines))
        lines[line - 1].mark =
            std::max(lines[line - 1].mark, isError ? LineMark::error : LineMark::warning);
    }
  }
  drawWithFooter(
      [&](float height) {
        const bool clicked = view_.edit(lines, document.buffer, editing_, height);
        if (clicked || ImGui::IsMouseClicked(ImGuiMouseButton_Left)) editing_ = clicked;
      },
      [&] { drawVerdict(context); });
}

void CodePane::drawVerdict(const PanelContext& context) {
  KernelDocument& document = *subject_.document;
  const KernelBuild* const build = document.build.get();
  const Settings& running = context.status.plan.settings;
  const bool runs = running.userKernel && running.userKernel->source == document.base;
  ImGui::BeginDisabled(!document.unsaved());
  if (ImGui::Button("Save")) context.actions.emplace_back(SaveKernel{&document});
  ImGui::EndDisabled();
  explain("Write the file. If it passes the check, it replaces the running kernel.", {}, "Ctrl+S");
  ImGui::SameLine();
  if (build != nullptr && !runs && !document.building && build->isAtWorst(Finding::wrong)) {
    if (ImGui::Button(build->isAtWorst(Finding::doubt) ? "Run it" : "Run it anyway"))
      context.actions.emplace_back(command::UseKernel{document.build});
    explain(
        "Switch to this version. If it is wrong, the run is kept first, and Ctrl+Z brings it "
        "back.");
    ImGui::SameLine();
  }
  ImGui::AlignTextToFramePadding();
  if (document.building) {
    label("Compiling and trying it\u2026", dimColor);
  } else if (runs) {
    label(fmt::format("{} {}is running.", running.kernel,
                      document.failures.empty() ? "passed the check, and " : ""),
          document.failures.empty() ? goodColor : warningColor);
  } else if (running.kernel != notUsed) {
    label(fmt::format("{} runs on.", running.kernel), dimColor);
  }

  const bool grave = build == nullptr || !build->isAtWorst(Finding::doubt);
  for (const std::string& failure : document.failures)
    wrappedLabel(failure, grave ? errorColor : warningColor);
  if (build == nullptr) return;
  for (const auto& [line, isError, text] : build->messages) {
    if (!isError && line > 0) wrappedLabel(fmt::format("line {}: {}", line, text), warningColor);
  }
}

void CodePane::drawSource(const PanelContext& context) {
  if (std::exchange(listed_, "source") != listed_) listing_ = listingOf(subject_.text());
  const std::string_view summary = subject_.builtIn != nullptr
                                       ? summaryOfSource(*subject_.builtIn, context.status)
                                       : subject_.version->summary;
  drawWithFooter([&](float height) { view_.show(listing_, Syntax::cpp, height); },
                 [&] {
                   if (!summary.empty()) wrappedLabel(summary, dimColor);
                 });
}

CodeSubject CodePane::baselineIn(const Status& status) const {
  const CodeSubject running = runningOn(Axis::kernel, status);
  const bool runs =
      subject_ == running || (subject_.document != nullptr && running.version != nullptr &&
                              running.version->source == subject_.text());
  const CodeSubject baseline = runs ? previousKernel_ : running;
  if (!baseline.empty() && baseline.onGpu() == subject_.onGpu()) return baseline;
  // The kernel that it improves on.
  const VariantSource* const own = subject_.builtIn;
  if (own != nullptr && own != variantSources().data() && (own - 1)->backend == own->backend)
    return {own - 1};
  return baseline;
}

void CodePane::drawChanges(const Status& status) {
  const CodeSubject baseline = baselineIn(status);
  if (baseline.empty())
    return wrappedLabel("No other kernel has run yet. Press K, or save a new version.", dimColor);
  const std::string text = subject_.text();
  if (std::exchange(listed_, baseline.title() + text) != listed_) {
    listing_ = changesBetween(listingOf(baseline.text()), listingOf(text));
    const auto first = std::ranges::find_if(listing_, [](const ListingLine& line) {
      return line.mark == LineMark::added || line.mark == LineMark::removed;
    });
    view_.scrollTo(first == listing_.end() ? 0 : static_cast<int>(first - listing_.begin()));
  }
  const auto count = [&](LineMark mark) {
    return std::ranges::count(listing_, mark, &ListingLine::mark);
  };
  drawWithFooter(
      [&](float height) { view_.show(listing_, Syntax::cpp, height); },
      [&] {
        wrappedLabel(fmt::format("Against {}: {} lines are new, and {} are gone.", baseline.title(),
                                 count(LineMark::added), count(LineMark::removed)),
                     dimColor);
      });
}

void CodePane::drawMachineCode(const Status& status) {
  const Dialect dialect = mode_ == Mode::sass ? Dialect::sass : Dialect::assembly;
  const KernelDocument* const document = subject_.document;
  const UserKernel* const user = document == nullptr ? subject_.version
                                 : document->build   ? &document->build->kernel
                                                     : latestVersionOf(document->file, status);
  if (subject_.builtIn != nullptr && subject_ != runningOn(Axis::kernel, status))
    return wrappedLabel("A built-in kernel's instructions are shown while it runs on a GPU.",
                        dimColor);
  if (subject_.builtIn == nullptr && (user == nullptr || user->binary.empty()))
    return wrappedLabel("It has not compiled.", dimColor);

  const std::string key = fmt::format("{} {}", static_cast<int>(mode_),
                                      user != nullptr ? user->source : status.kernelSymbol);
  if (std::exchange(listed_, key) != key) {
    job_ = user != nullptr
               ? std::make_unique<DisassemblyJob>(
                     [kernel = *user, dialect] { return disassemble(kernel, dialect); })
               : std::make_unique<DisassemblyJob>(
                     [symbol = status.kernelSymbol, device = status.options.device, dialect] {
                       return disassemble(symbol, gpu::findDevice(device).architecture, dialect);
                     });
    jobPending_ = true;
  }
  if (!job_->done()) return label("Disassembling\u2026", dimColor);
  const MachineCode& code = job_->code();
  if (std::exchange(jobPending_, false)) view_.scrollTo(code.loop ? code.loop->firstLine : 0);
  if (!job_->error().empty()) return wrappedLabel(capitalized(job_->error()) + '.', warningColor);
  drawWithFooter([&](float height) { view_.show(code.lines, Syntax::assembly, height); },
                 [&] {
                   wrappedLabel(code.loop ? describe(*code.loop, subject_.onGpu())
                                          : "No loop with a square root was found in it.",
                                code.loop ? textColor : dimColor);
                 });
}

}  // namespace lockstep::gui
