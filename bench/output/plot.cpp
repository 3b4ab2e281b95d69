#include <algorithm>
#include <array>
#include <cmath>
#include <pugixml.hpp>

#include "bench/output/json.hpp"
#include "bench/output/output.hpp"
#include "bench/text.hpp"

namespace pentad::bench {
namespace {

constexpr double width = 800;
constexpr double margin = 20;
constexpr double plot_top = 100;
constexpr double axis_room = 56;
constexpr double letter_width = 7.3;  // of 12-pixel text, generously
constexpr const char* ink = "#1f2328";
constexpr const char* faint_ink = "#59636e";
constexpr const char* grid_ink = "#e1e4e8";

/// Colours that stay apart for colour-blind readers. Each column has a marker of its own too.
const char* colour_of(std::size_t column) {
    constexpr std::array others{"#e69f00", "#009e73", "#cc79a7", "#d55e00", "#333333", "#8c6bb1"};
    return column == 0 ? "#2b7bd6" : others[(column - 1) % others.size()];
}

/// XML has no way to write most control characters, even escaped, and pugixml does not check for them.
std::string xml_characters(const std::string& words) {
    std::string text = valid_utf8(words);
    for (const char* noncharacter : {"\ufffe", "\uffff"}) text = replaced(text, noncharacter, "\ufffd");
    for (char& c : text)
        if (static_cast<unsigned char>(c) < ' ' && c != '\t' && c != '\n') c = ' ';
    return text;
}

using attributes = std::initializer_list<std::pair<const char*, std::string>>;

void set(pugi::xml_node element, attributes all) {
    for (const auto& [name, value] : all) element.append_attribute(name).set_value(value.c_str());
}

std::string pixels(double length) { return format("%g", std::round(10 * length) / 10); }

class canvas {
public:
    void text(double x, double y, const std::string& words, const char* anchor = "start",
              const char* colour = ink, attributes style = {}) {
        const pugi::xml_node element =
            add("text", {{"x", pixels(x)}, {"y", pixels(y + 4)}, {"text-anchor", anchor}, {"fill", colour}});
        set(element, style);
        element.text().set(xml_characters(words).c_str());
    }

    void path(const std::string& steps, const char* colour, double thickness) {
        add("path", {{"d", steps},
                     {"fill", "none"},
                     {"stroke", colour},
                     {"stroke-width", pixels(thickness)},
                     {"stroke-linejoin", "round"}});
    }

    void line(double x0, double y0, double x1, double y1, const char* colour, double thickness = 1) {
        path(format("M%.1f %.1fL%.1f %.1f", x0, y0, x1, y1), colour, thickness);
    }

    void marker(double x, double y, std::size_t column) {
        constexpr std::array outlines{"m-4.5 0a4.5 4.5 0 1 0 9 0a4.5 4.5 0 1 0-9 0", "m-4-4h8v8h-8z",
                                      "m0-5.5 5.5 5.5-5.5 5.5-5.5-5.5z", "m0-5.5 5.5 10h-11z",
                                      "m0 5.5 5.5-10h-11z"};
        add("path", {{"d", format("M%.1f %.1f%s", x, y, outlines[column % outlines.size()])},
                     {"fill", colour_of(column)},
                     {"stroke", "#fff"}});
    }

    /// On a card of its own, so that it reads the same on a light or a dark page.
    std::string finish(double height) {
        set(root_, {{"xmlns", "http://www.w3.org/2000/svg"},
                    {"width", pixels(width)},
                    {"height", pixels(height)},
                    {"viewBox", format("0 0 %g %g", width, height)},
                    {"font-family", "Helvetica, Arial, sans-serif"},
                    {"font-size", "12"}});
        set(root_.prepend_child("rect"), {{"x", ".5"},
                                          {"y", ".5"},
                                          {"width", pixels(width - 1)},
                                          {"height", pixels(height - 1)},
                                          {"rx", "8"},
                                          {"fill", "#fff"},
                                          {"stroke", "#d1d9e0"}});
        string_writer output;
        document_.save(output, "", pugi::format_indent | pugi::format_no_declaration);
        return output.text;
    }

private:
    struct string_writer : pugi::xml_writer {
        std::string text;
        void write(const void* bytes, std::size_t size) override {
            text.append(static_cast<const char*>(bytes), size);
        }
    };

    pugi::xml_node add(const char* name, attributes all) {
        const pugi::xml_node element = root_.append_child(name);
        set(element, all);
        return element;
    }

    pugi::xml_document document_;
    pugi::xml_node root_ = document_.append_child("svg");
};

struct axis {
    double low, high;
    double from, to;  // pixels
    bool is_logarithmic = false;

    double operator()(double value) const {
        const auto scaled = [&](double x) { return is_logarithmic ? std::log(x) : x; };
        return from + (to - from) * (scaled(value) - scaled(low)) / (scaled(high) - scaled(low));
    }

    double step() const {
        const double rough = (high - low) / 7;
        const double decade = std::pow(10, std::floor(std::log10(rough)));
        for (const double multiple : {1, 2, 5})
            if (multiple * decade >= rough) return multiple * decade;
        return 10 * decade;
    }

    /// Out to the next ticks.
    axis widened() const {
        return {std::floor(low / step()) * step(), std::ceil(high / step()) * step(), from, to};
    }

    std::vector<double> ticks() const {
        std::vector<double> all;
        const double first = is_logarithmic ? std::log2(low) : low / step();
        for (int i = static_cast<int>(std::ceil(first - 1e-6));; ++i) {
            const double tick = is_logarithmic ? std::exp2(i) : i * step();
            if (tick > high + 1e-6 * (high - low)) return all;
            all.push_back(tick);
        }
    }
};

std::optional<double> value_at(const table& results, const row& line, std::size_t column) {
    if (!line.cells[column].is_timed()) return std::nullopt;
    if (!results.plots_gain) return line.cells[column].rate();
    const auto ratio = line.ratio(column, results.columns.size() - 1);
    return ratio ? std::optional(100 * (*ratio - 1)) : std::nullopt;
}

std::string value_name(const table& results) {
    return results.plots_gain ? "Gain over " + results.columns.back().name + ", %" : "GFLOP/s";
}

axis value_axis(const table& results, double from, double to) {
    axis values{0, 1e-3, from, to};
    for (const row& line : results.rows)
        for (std::size_t i = 0; i < line.cells.size(); ++i) {
            values.low = std::min(values.low, value_at(results, line, i).value_or(0));
            values.high = std::max(values.high, value_at(results, line, i).value_or(0));
        }
    return values.widened();
}

void draw_heading(canvas& page, const table& results) {
    page.text(margin, 26, results.title, "start", ink, {{"font-size", "16"}, {"font-weight", "bold"}});
    std::string subtitle = conditions(results);
    if (const auto all = results.summarise(); all && !results.plots_gain)
        subtitle += format(". Geomean %.2f times %s.", all->geomean, results.rivals());
    page.text(margin, 47, subtitle, "start", faint_ink);
    double x = margin;
    for (std::size_t i = 0; i < results.columns.size(); ++i) {
        if (std::ranges::none_of(results.rows, [&](const row& line) { return line.cells[i].is_timed(); }))
            continue;
        const bool is_bar = i == 0 && results.x_name.empty();
        if (is_bar || !results.x_name.empty()) page.line(x, 72, x + 20, 72, colour_of(i), is_bar ? 11 : 2);
        if (!is_bar) page.marker(x + 10, 72, i);
        page.text(x + 26, 72, results.columns[i].name);
        x += 44 + letter_width * results.columns[i].name.size();
    }
}

void draw_x_axis(canvas& page, const axis& x, double bottom, const std::string& name) {
    for (const double tick : x.ticks()) {
        page.line(x(tick), plot_top, x(tick), bottom, grid_ink);
        page.text(x(tick), bottom + 13, format("%g", tick), "middle", faint_ink);
    }
    page.text((x.from + x.to) / 2, bottom + 34, name, "middle");
}

double draw_bars(canvas& page, const table& results) {
    constexpr double row_height = 20;
    std::size_t longest = 0;
    for (const row& line : results.rows) longest = std::max(longest, line.label.size());
    const double left = margin + 10 + std::min(letter_width * longest, width / 2);
    const double bottom = plot_top + row_height * results.rows.size();
    const axis x = value_axis(results, left, width - margin - 52);
    draw_x_axis(page, x, bottom, value_name(results));
    if (results.summarise()) page.text(width - margin, plot_top - 10, "ratio", "end", faint_ink);

    double y = plot_top + row_height / 2;
    for (const row& line : results.rows) {
        page.text(margin, y, line.label, "start", ink, {{"font-family", "Menlo, Consolas, monospace"}});
        if (const auto value = value_at(results, line, 0)) page.line(x(0), y, x(*value), y, colour_of(0), 11);
        for (std::size_t i = 1; i < line.cells.size(); ++i)
            if (const auto value = value_at(results, line, i)) page.marker(x(*value), y, i);
        if (const auto ratio = results.ratio(line))
            page.text(width - margin, y, format("%.2f", *ratio), "end", *ratio < 0.995 ? "#c4291c" : ink);
        y += row_height;
    }
    return bottom;
}

double draw_lines(canvas& page, const table& results) {
    constexpr double left = 72;
    constexpr double bottom = 400;
    const std::vector<row>& rows = results.rows;
    const auto first = static_cast<double>(rows.front().x);
    const auto last = static_cast<double>(rows.back().x);
    const index_t middle = rows[rows.size() / 2].x;
    const bool crowds_at_start = rows.size() > 2 && middle - first < (last - first) / 4;
    const axis x{first, std::max(last, first + 1), left, width - margin - 10, crowds_at_start};
    const axis y = value_axis(results, bottom, plot_top);
    draw_x_axis(page, x, bottom, results.x_name);
    for (const double tick : y.ticks()) {
        page.line(x.from, y(tick), x.to, y(tick), tick == 0 ? faint_ink : grid_ink);
        page.text(left - 10, y(tick), format("%g", tick), "end", faint_ink);
    }
    page.text(-(plot_top + bottom) / 2, margin + 4, value_name(results), "middle", ink,
              {{"transform", "rotate(-90)"}});

    constexpr std::size_t most_markers = 16;
    const std::size_t marker_spacing = (rows.size() + most_markers - 1) / most_markers;
    for (std::size_t i = results.columns.size(); i-- > 0;) {  // the subject goes on top
        std::string steps;
        for (const row& line : rows)
            if (const auto value = value_at(results, line, i))
                steps += format("%c%.1f %.1f", steps.empty() ? 'M' : 'L', x(line.x), y(*value));
        page.path(steps, colour_of(i), i == 0 ? 2.5 : 1.5);
        for (std::size_t r = i % marker_spacing; r < rows.size(); r += marker_spacing)
            if (const auto value = value_at(results, rows[r], i)) page.marker(x(rows[r].x), y(*value), i);
    }
    return bottom;
}

}  // namespace

std::string to_svg(const table& results) {
    canvas page;
    draw_heading(page, results);
    const double bottom = results.x_name.empty() ? draw_bars(page, results) : draw_lines(page, results);
    return page.finish(bottom + axis_room);
}

}  // namespace pentad::bench
