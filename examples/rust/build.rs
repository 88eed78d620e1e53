use std::process::Command;

fn main() {
    let output = Command::new("pkg-config")
        .args(["--variable=libdir", "n4m_metrics"])
        .output()
        .expect("pkg-config is not installed");
    assert!(
        output.status.success(),
        "add <prefix>/lib/pkgconfig to PKG_CONFIG_PATH"
    );
    let libdir = String::from_utf8_lossy(&output.stdout);
    println!("cargo:rustc-link-search=native={}", libdir.trim());
    println!("cargo:rustc-link-arg=-Wl,-rpath,{}", libdir.trim());
    println!("cargo:rerun-if-env-changed=PKG_CONFIG_PATH");
}
