// The most that jobs can pay, if no two overlap and each needs a rest of `gap` after it. Also the
// number of ways to earn that, and the longest time for which no job runs.
#include <bits/stdc++.h>
using namespace std;

const int MOD = 1000000007;

int main() {
    int n, gap;
    cin >> n >> gap;
    vector<int> start(n), finish(n), pay(n), order(n);
    for (int i = 0; i < n; i++) {
        int length;
        cin >> start[i] >> length >> pay[i];
        finish[i] = start[i] + length;
        order[i] = i;
    }
    sort(order.begin(), order.end(), [&](int a, int b) { return finish[a] < finish[b]; });
    vector<int> free_at(n);
    for (int i = 0; i < n; i++) free_at[i] = finish[order[i]] + gap;

    vector<long long> best(n + 1, 0), ways(n + 1, 0);
    ways[0] = 1;
    for (int i = 1; i <= n; i++) {
        int job = order[i - 1];
        int before = upper_bound(free_at.begin(), free_at.end(), start[job]) - free_at.begin();
        long long with = best[before] + pay[job];
        best[i] = max(best[i - 1], with);
        if (with == best[i]) ways[i] += ways[before];
        if (best[i - 1] == best[i]) ways[i] += ways[i - 1];
        ways[i] %= MOD;
    }

    vector<pair<int, int>> events;
    for (int i = 0; i < n; i++) {
        events.push_back({start[i], 1});
        events.push_back({finish[i], -1});
    }
    sort(events.begin(), events.end());
    int running = 0, idle = 0;
    for (int i = 0; i + 1 < 2 * n; i++) {
        running += events[i].second;
        if (running == 0) {
            idle = max(idle, events[i + 1].first - events[i].first);
        }
    }
    cout << best[n] << " " << ways[n] << " " << idle << "\n";
    return 0;
}
