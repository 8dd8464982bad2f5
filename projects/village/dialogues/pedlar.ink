VAR coins = 0
VAR shopping = false
VAR key = 0
-> stall

=== stall ===
Pedlar: {Tea, scarves and good luck!|Back again, Wren?}
- (asking)
+ {coins >= 2} [Show me your wares.]
  ~ shopping = true
  -> END
* [Any news?] -> news
+ [Goodbye.] -> END

=== news ===
{key:
  Pedlar: They say that you found the key. Ring that bell!
- else:
  Pedlar: Slimes in the marsh. A cup of tea mends their bites.
}
~ coins += 1
Pedlar: Have a coin for listening. That makes {coins}. # sound: coin
-> stall.asking
