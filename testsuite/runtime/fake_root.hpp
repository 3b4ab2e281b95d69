// A temporary folder that stands in for / when control groups are read.
#pragma once

#include <ftw.h>
#include <gtest/gtest.h>
#include <sys/stat.h>

#include <cstdio>
#include <initializer_list>
#include <string>

namespace pentad::test {

class fake_root {
public:
    struct file {
        std::string path, text;
    };

    fake_root(std::initializer_list<file> files) {
        EXPECT_NE(mkdtemp(path_.data()), nullptr);
        for (const file& each : files) write(each);
    }
    fake_root(const fake_root&) = delete;
    fake_root& operator=(const fake_root&) = delete;
    ~fake_root() {
        const auto remove_one = [](const char* path, const struct stat*, int, FTW*) {
            return std::remove(path);
        };
        nftw(path_.c_str(), remove_one, 8, FTW_DEPTH | FTW_PHYS);
    }

    const std::string& path() const { return path_; }

    void write(const file& each) const {
        for (auto slash = each.path.find('/', 1); slash != std::string::npos;
             slash = each.path.find('/', slash + 1)) {
            mkdir((path_ + each.path.substr(0, slash)).c_str(), S_IRWXU);
        }
        std::FILE* out = std::fopen((path_ + each.path).c_str(), "w");
        ASSERT_NE(out, nullptr);
        std::fputs(each.text.c_str(), out);
        std::fclose(out);
    }

private:
    std::string path_ = testing::TempDir() + "pentad-root-XXXXXX";
};

}  // namespace pentad::test
