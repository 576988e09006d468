#include "app/gui/panels/messages.hpp"

#include <fmt/chrono.h>

#include "app/gui/widgets/widgets.hpp"
#include "app/session/console.hpp"

namespace lockstep::gui {

void Messages::add(Notice notice, std::optional<Remedy> remedy) {
  constexpr std::size_t mostKept = 500;
  tell(notice.text);
  if (notice.isError) {
    error_ = notice.text;
    remedy_ = std::move(remedy);
    unreadError_ = true;
  }
  latestUntilMs_ = hostClockMs() + 4000 + 40 * static_cast<double>(notice.text.size());
  const std::time_t now = std::time(nullptr);
  std::tm local{};
  localtime_r(&now, &local);
  log_.push_front({std::move(notice), fmt::format("{:%H:%M:%S}", local)});
  if (log_.size() > mostKept) log_.pop_back();
  changed_ = true;
}

bool Messages::attempt(const std::function<void()>& work) {
  try {
    work();
    return true;
  } catch (const std::exception& error) {
    add({error.what(), true});
    return false;
  }
}

bool Messages::refresh() {
  if (latestUntilMs_ && hostClockMs() > *latestUntilMs_) {
    latestUntilMs_.reset();
    changed_ = true;
  }
  return std::exchange(changed_, false);
}

const Notice* Messages::latest() const {
  return latestUntilMs_ && !log_.front().notice.isError ? &log_.front().notice : nullptr;
}

void Messages::drawError(Actions& actions) {
  if (!error_) return;
  bool dismissed = false;
  ImGui::PushID("error");
  card(IM_COL32(54, 31, 35, 255), [&, &text = *error_] {
    ImGui::AlignTextToFramePadding();
    strongLabel("That did not work", errorColor);
    alignRight(ImGui::GetFrameHeight());
    dismissed =
        iconButton(Icon::close, "Dismiss this error. It stays in the list of messages.", "Esc");
    // A long error is truncated here. The log has its full text.
    wrappedLabel(cutToWidth(text, 8 * ImGui::GetContentRegionAvail().x));
    if (!remedy_ || !buttonRow({&remedy_->button, 1})) return;
    actions.push_back(remedy_->action);
    dismissed = true;
  });
  ImGui::PopID();
  if (dismissed) dismissError();
}

bool Messages::drawLog() {
  unreadError_ = false;
  return sheet("Messages", {em(44), em(26)}, [&] {
    if (log_.empty()) return label("There have been none.", dimColor);
    column("entries", 0, [&] {
      for (const auto& [notice, clockTime] : log_) {
        label(clockTime, faintColor);
        ImGui::SameLine(wholeEm(4.4F));
        wrappedLabel(notice.text, notice.isError ? errorColor : textColor);
      }
    });
  });
}

}  // namespace lockstep::gui
