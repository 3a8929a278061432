//! The web page, in a real browser.

use crate::reports::mixed;
use crate::support::*;

/// Opens `report.html`, runs `script` after the page's own, and returns what that logged.
fn browse(folder: &Folder, script: &str) -> String {
    let tools = "const seen = []; const log = (value) => seen.push(value); const all = (query) => [...document.querySelectorAll(query)];
        const press = (label) => all('button').find((one) => one.textContent == label).click(); const panel = () => all('aside')[0].innerText;";
    let driver = format!(
        "<script>{{ {tools} {script}; document.body.textContent = 'LOG ' + seen.join(' ~ ') + ' END'; }}</script></body>"
    );
    folder.write(
        "driven.html",
        folder.read("report.html").replace("</body>", &driver),
    );
    let as_root = if rustix::process::geteuid().is_root() {
        "--no-sandbox"
    } else {
        ""
    };
    let quiet = "--disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-component-update --disable-sync";
    let page = folder.shell(&format!("chromium --headless {as_root} {quiet} --user-data-dir=../browser --dump-dom driven.html")).exits(0).stdout;
    page.split_once("<body>LOG ")
        .and_then(|(_, log)| log.split_once(" END"))
        .unwrap_or_else(|| panic!("the script failed: {page}"))
        .0
        .into()
}

#[test]
fn hostile_text_stays_text_and_the_keyboard_moves_through_the_grid() {
    needs!("chromium");
    let folder = mixed();
    folder.judge("--html report.html").exits(2);
    let script = "log(document.title); log(all('img, main b b').length); log(all('.cell').map((cell) => cell.textContent));
        log(panel().includes('</' + 'script>') && panel().includes('standard error') && panel().includes('diff'));
        all('.cell')[0].dispatchEvent(new KeyboardEvent('keydown', { key: 'ArrowDown', bubbles: true }));
        log(document.activeElement.getAttribute('aria-label')); log(panel().includes('solutions/p/right'))";
    assert_eq!(
        browse(&folder, script),
        "judge: ERROR ~ 0 ~ WA,WA,·,AC,AC,·,WA,·,· ~ true ~ 1: AC ~ true"
    );
}

#[test]
fn a_puzzle_is_stepped_through_with_closed_handles_marked() {
    needs!("chromium");
    let folder = Folder::puzzles(&[]);
    folder
        .script("solutions/poj2965/a", "echo 1 1 1")
        .judge("poj2965 --case sample --html report.html")
        .exits(1);
    let script = "const closed = () => log(all('.board .marked').length); closed(); press('Start'); closed(); press('Next'); closed(); log(all('.played').length)";
    assert_eq!(browse(&folder, script), "7 ~ 2 ~ 7 ~ 1");
}

#[test]
fn ten_thousand_cases_make_a_small_page() {
    needs!("chromium");
    let folder = Folder::problem("", &[(&"<1>\n".repeat(50), "2")]);
    let mut report = folder
        .script("solutions/p/a", "cat")
        .report("--shard 1/1", 1);
    let case = report["solutions"][0]["cases"][0].take();
    let copy = |number: usize| {
        let mut copy = case.clone();
        copy["case"] = format!("random-{number}").into();
        copy
    };
    report["solutions"][0]["cases"] = (0..10_000).map(copy).collect();
    folder
        .write("shard.json", report.to_string())
        .judge("merge shard.json --html report.html")
        .exits(1);
    assert!(folder.read("report.html").len() < 5_000_000);
    let script = "log(all('*').length < 1000); press('Next'); log(all('.cell')[0].getAttribute('aria-label'))";
    assert_eq!(browse(&folder, script), "true ~ random-50: WA, unexpected");
}
